function love.conf(settings)
  settings.window.title = "{{name}}"
  settings.window.width = {{window_width}}
  settings.window.height = {{window_height}}
  settings.modules.audio = false
end
