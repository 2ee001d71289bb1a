function love.conf(settings)
  settings.window.title = "{{name}}"
  settings.window.width = math.min({{width}}, 1920)
  settings.window.height = math.min({{height}}, 1080)
  settings.modules.audio = false
end
