-- Follows a demo's main.lua. Saves what its window shows after the time on the command line.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end

function love.run()
  love.load()
  love.update(tonumber(arg[#arg]))
  love.graphics.clear(love.graphics.getBackgroundColor())
  love.draw()
  love.graphics.captureScreenshot(function(pixels)
    local file = assert(io.open(love.filesystem.getSource() .. "/shown.png", "wb"))
    file:write(pixels:encode("png"):getString())
    file:close()
  end)
  love.graphics.present()
  return function()
    return 0
  end
end
