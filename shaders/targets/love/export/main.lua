-- The demo: the level as tarn renders it. While the pointer is pressed, a swimmer follows it.
-- N and P go to the next level and the previous one.
local Water = require("water")
local name = require("demo.level")

local SCROLL_SPEED = 400

local water, swimmer
local scroll = { x = 0, y = 0 }

local function toMap(x, y)
  local level = water.level
  return level.view[1] + (x + scroll.x) / level.scale, level.view[2] + (y + scroll.y) / level.scale
end

local function setRain(rate)
  if water:get("rain_rate") then
    water:set("rain_rate", rate)
  end
end

function love.load()
  water, swimmer, scroll = Water.load(name, "demo/levels/" .. name), nil, { x = 0, y = 0 }
  local level = water.level
  local width = math.min(math.floor(level.view[3] * level.scale + 0.5), 1920)
  local height = math.min(math.floor(level.view[4] * level.scale + 0.5), 1080)
  if width ~= love.graphics.getWidth() or height ~= love.graphics.getHeight() then
    love.window.updateMode(width, height, {})
  end
  love.window.setTitle(name)
end

local function listLevels()
  local names = {}
  for _, each in ipairs(love.filesystem.getDirectoryItems("water/levels")) do
    if love.filesystem.getInfo("water/levels/" .. each .. "/level.lua") then
      table.insert(names, each)
    end
  end
  table.sort(names)
  return names
end

function love.keypressed(key)
  local step, names = ({ n = 1, p = -1 })[key], listLevels()
  for number, each in ipairs(names) do
    if step and each == name then
      name = names[(number - 1 + step) % #names + 1]
      love.load()
      collectgarbage() -- Lua does not see how large the last level's textures are
      return
    end
  end
end

function love.mousepressed(x, y)
  swimmer = { rain = water:get("rain_rate") }
  swimmer.x, swimmer.y = toMap(x, y)
  water:ring(swimmer.x, swimmer.y, 4)
  setRain((swimmer.rain or 0) + 120)
end

function love.mousemoved(x, y)
  if swimmer then
    swimmer.x, swimmer.y = toMap(x, y)
  end
end

function love.mousereleased()
  if swimmer then
    setRain(swimmer.rain)
  end
  swimmer = nil
end

local function scrolled(at, back, forth, room, dt)
  local way = (love.keyboard.isDown(forth) and 1 or 0) - (love.keyboard.isDown(back) and 1 or 0)
  return math.max(math.min(at + math.floor(way * SCROLL_SPEED * dt + 0.5), room), 0)
end

function love.update(dt)
  local level = water.level
  local width, height = love.graphics.getDimensions()
  scroll.x = scrolled(scroll.x, "left", "right", level.view[3] * level.scale - width, dt)
  scroll.y = scrolled(scroll.y, "up", "down", level.view[4] * level.scale - height, dt)
  if swimmer then
    water:wake(swimmer, swimmer.x, swimmer.y, 4)
  end
  water:update(dt)
end

local function drawSwimmer()
  local y = swimmer.y - water:height(swimmer.x, swimmer.y)
  love.graphics.setColor(0.9, 0.25, 0.2)
  love.graphics.rectangle("fill", swimmer.x - 4, y - 10, 8, 10)
  love.graphics.setColor(1, 0.85, 0.7)
  love.graphics.circle("fill", swimmer.x, y - 13, 4)
  love.graphics.setColor(1, 1, 1)
end

local function describe(x, y)
  if not water:isWater(x, y) then
    return "land"
  end
  local across, down = water:current(x, y)
  return ("water: current %.0f, %.0f; height %.1f"):format(across, down, water:height(x, y))
end

function love.draw()
  local level = water.level
  love.graphics.push()
  love.graphics.translate(-scroll.x, -scroll.y)
  love.graphics.scale(level.scale)
  love.graphics.translate(-level.view[1], -level.view[2])
  water:drawMap()
  if swimmer then
    water:reflect(swimmer.y, drawSwimmer)
  end
  water:draw()
  if swimmer then
    drawSwimmer()
  end
  water:drawOver()
  love.graphics.pop()
  if swimmer then
    love.graphics.print(describe(swimmer.x, swimmer.y), 8, 8)
  end
end
