-- A game that performs the plays of ../plays.py. It prints a line of JSON for each.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end

local Water = require("water")
local levels, water, figure
local pictures = 0
local steps = {}

function steps.use(index)
  water = levels[index + 1]
end

function steps.update(seconds)
  for _, level in ipairs(levels) do
    level:update(seconds)
  end
end

function steps.set(name, value)
  water:set(name, value)
end

function steps.ring(x, y, radius)
  water:ring(x, y, radius)
end

function steps.wake(x, y, radius)
  water:wake("swimmer", x, y, radius)
end

function steps.figure(x, y, width, height)
  figure = { foot = y + height }
  function figure.draw()
    love.graphics.setColor(1, 0, 1)
    love.graphics.rectangle("fill", x, y, width, height)
    love.graphics.setColor(1, 1, 1)
  end
end

function steps.isWater(x, y)
  return tostring(water:isWater(x, y))
end

function steps.current(x, y)
  return ("[%f, %f]"):format(water:current(x, y))
end

function steps.height(x, y)
  return ("%f"):format(water:height(x, y))
end

function steps.draw(x, y, zoom, width, height)
  local canvas = love.graphics.newCanvas(width, height)
  local stencil = love.graphics.newCanvas(width, height, { format = "depth24stencil8" })
  love.graphics.push("all")
  love.graphics.setCanvas({ canvas, depthstencil = stencil })
  love.graphics.clear(0, 0, 0, 1)
  love.graphics.scale(zoom)
  love.graphics.translate(-x, -y)
  water:drawMap()
  if figure then
    water:reflect(figure.foot, figure.draw)
  end
  water:draw()
  if figure then
    figure.draw()
  end
  water:drawOver()
  love.graphics.pop()
  pictures = pictures + 1
  local file = assert(io.open(("%s/%d.tga"):format(love.filesystem.getSource(), pictures), "wb"))
  file:write(canvas:newImageData():encode("tga"):getString())
  file:close()
  return ('"%d.tga"'):format(pictures)
end

function love.load()
  for _, play in ipairs(require("script")) do
    levels = {}
    for i, name in ipairs(play[1]) do
      levels[i] = Water.load(name, "demo/levels/" .. name)
    end
    water, figure = levels[1], nil
    local answers = {}
    for _, step in ipairs(play[2]) do
      answers[#answers + 1] = steps[step[1]](unpack(step, 2))
    end
    print("[" .. table.concat(answers, ", ") .. "]")
    collectgarbage()
  end
  love.event.quit()
end
