-- Follows a demo's main.lua. Prints a frame's seconds on the clock and on the CPU.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end

local function play(frames)
  for _ = 1, frames do
    love.event.pump()
    love.update(1 / 60)
    love.graphics.clear(love.graphics.getBackgroundColor())
    love.draw()
    love.graphics.present()
  end
end

function love.run()
  local frames = 240
  love.window.setVSync(0) -- luacheck: ignore 143 (it is newer than the list of names)
  love.load()
  play(10)
  local clock, cpu = love.timer.getTime(), os.clock()
  play(frames)
  print("frame", (love.timer.getTime() - clock) / frames, (os.clock() - cpu) / frames)
  return function()
    return 0
  end
end
