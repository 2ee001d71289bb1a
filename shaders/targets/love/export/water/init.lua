-- Draws the water that tarn has exported, and lets a game play with it. Positions are map pixels.
local module = (...):gsub("%.init$", "")
local folder = module:gsub("%.", "/")
local Ripples = require(module .. ".ripples")

local FORMAT = 1
local OVER_PLANE, MAP_PLANE = 1, 2
local LARGEST_CANVAS = 2048
local SPRITE_MARGIN = 96 -- waves bring in reflections from this far outside the view

---@class Water
---@field level table as in level.lua
---@field time number seconds since it was loaded
local Water = {}
Water.__index = Water

local function newTexture(create, source)
  local texture = create(source, { linear = true, dpiscale = 1 })
  texture:setFilter("nearest")
  return texture
end

local function newMesh(rects)
  local vertices = {}
  for _, rect in ipairs(rects) do
    for _, corner in ipairs({ { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }) do
      local x, y = rect[1] + corner[1] * rect[3], rect[2] + corner[2] * rect[4]
      table.insert(vertices, { x, y, x, y })
    end
  end
  return #vertices > 0 and love.graphics.newMesh(vertices, "triangles", "static") or nil
end

-- The compiler drops the uniforms that make no difference.
local function send(shader, name, ...)
  if shader:hasUniform(name) then
    shader:send(name, ...)
  end
end

local function sendValue(shader, name, value)
  if type(value) == "table" and #value == 9 then
    send(shader, name, "column", value)
  else
    send(shader, name, value)
  end
end

local function loadPages(self, path, mapFolder)
  local layers = {}
  for _, page in ipairs(self.level.pages) do
    local from = page.plane ~= "map" and path or mapFolder
    if from then
      table.insert(layers, love.image.newImageData(from .. "/" .. page.file))
    end
    if page.plane == "mask" or page.plane == "flow" then
      self.pixels[page.file] = layers[#layers]
    end
  end
  self.pages = newTexture(love.graphics.newArrayImage, layers)
  self.index = newTexture(love.graphics.newImage, path .. "/index.png")
end

local function loadShader(self, path)
  local shader = love.graphics.newShader(path)
  send(shader, "water_pages", self.pages)
  send(shader, "water_index", self.index)
  send(shader, "water_blocks", self.level.blocks)
  return shader
end

---@param name string of a folder in levels
---@param mapFolder string? with the pictures that drawMap needs
---@return Water
function Water.load(name, mapFolder)
  local path = folder .. "/levels/" .. name
  local level = assert(love.filesystem.load(path .. "/level.lua"))()
  assert(level.format == FORMAT, name .. " needs the runtime that was exported with it")
  local self = setmetatable({ level = level, time = 0, ripples = Ripples.new() }, Water)
  self.pixels, self.sprites, self.canvases = {}, {}, {}
  loadPages(self, path, mapFolder)
  for _, body in ipairs(level.bodies) do
    body.shader = loadShader(self, folder .. "/shaders/" .. body.shader)
    body.mesh = newMesh(body.rects)
    for uniform, value in pairs(body.uniforms) do
      sendValue(body.shader, uniform, value)
    end
    for uniform, file in pairs(body.images) do
      send(body.shader, uniform, newTexture(love.graphics.newImage, path .. "/" .. file))
    end
  end
  self.picture = loadShader(self, folder .. "/picture.glsl")
  self.over = newMesh(level.over)
  self.map = mapFolder and newMesh({ { 0, 0, level.window[3], level.window[4] } })
  return self
end

---@param dt number
function Water:update(dt)
  self.time = self.time + dt
  self.ripples:update(dt)
end

---@param name string
---@return number|number[]|nil # nil if no body of water has that parameter
function Water:get(name)
  for _, body in ipairs(self.level.bodies) do
    if body.uniforms[name] then
      return body.uniforms[name]
    end
  end
end

---@param name string
---@param value number|number[]
function Water:set(name, value)
  assert(self:get(name), name .. " is no parameter of this water: export it with that effect on")
  for _, body in ipairs(self.level.bodies) do
    if body.uniforms[name] then
      body.uniforms[name] = value
      sendValue(body.shader, name, value)
    end
  end
end

---@param x number
---@param y number
---@param radius number?
function Water:ring(x, y, radius)
  self.ripples:ring(x, y, radius or 0)
end

local function wakeLength(self)
  return self:get("ripples_wake_length") or 40
end

---@param key any
---@param x number
---@param y number
---@param radius number?
function Water:wake(key, x, y, radius)
  self.ripples:wake(key, x, y, radius or 4, wakeLength(self))
end

---@param y number
---@param draw function
function Water:reflect(y, draw)
  table.insert(self.sprites, { y = y, draw = draw })
end

-- The red and green of a plane, from 0 to 255. Nothing where the plane is blank.
local function read(self, plane, x, y)
  local level = self.level
  local width, height = unpack(level.page_size)
  x = math.floor(x * level.density) - level.window[1]
  y = math.floor(y * level.density) - level.window[2]
  local pixels = self.pixels[("%s-%d-%d.png"):format(plane, x - x % width, y - y % height)]
  if pixels then
    local red, green = pixels:getPixel(x % width, y % height)
    return math.floor(red * 255 + 0.5), math.floor(green * 255 + 0.5)
  end
end

local function uniformsAt(self, x, y)
  local body = self.level.bodies[read(self, "mask", x, y) or 0]
  return body and not body.air and body.uniforms or nil
end

---@param x number
---@param y number
---@return boolean
function Water:isWater(x, y)
  return uniformsAt(self, x, y) ~= nil
end

---@param x number
---@param y number
---@return number, number
function Water:current(x, y)
  local speed = (uniformsAt(self, x, y) or {}).flow_speed or 0
  local red, green = read(self, "flow", x, y)
  return ((red or 128) - 128) / 127 * speed, ((green or 128) - 128) / 127 * speed
end

local function loopTime(self)
  return (self.level.start + self.time) % self.level.loop_seconds
end

--- The shader's waves_swell and waves_rise.
---@param x number
---@param y number
---@return number
function Water:height(x, y)
  local waves, level = uniformsAt(self, x, y), self.level
  if not (waves and waves.waves_height) then
    return 0
  end
  local cycles = math.max(1, math.floor(level.loop_seconds / waves.waves_period + 0.5))
  local fit = level.loop_seconds / cycles / waves.waves_period
  local function frequency(part, size)
    part = part / (waves.waves_length * fit)
    return level.tiles and math.floor(part * size + 0.5) / size or part
  end
  local angle = math.rad(waves.waves_direction)
  local turns = x * frequency(math.cos(angle), level.view[3])
    + y * frequency(math.sin(angle), level.view[4])
    - cycles * loopTime(self) / level.loop_seconds
  return math.sin(2 * math.pi * turns) * waves.waves_height * math.min(fit, 1)
end

-- The bounds of what the camera sees: left, top, right and bottom.
local function visibleBounds()
  local width, height = love.graphics.getDimensions()
  local canvas = love.graphics.getCanvas()
  if canvas then
    -- Beside a depth or stencil canvas, it comes in a table.
    width, height = (type(canvas) == "table" and canvas[1][1] or canvas):getDimensions()
  end
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, corner in ipairs({ { 0, 0 }, { width, 0 }, { 0, height }, { width, height } }) do
    local x, y = love.graphics.inverseTransformPoint(corner[1], corner[2])
    left, top = math.min(left, x), math.min(top, y)
    right, bottom = math.max(right, x), math.max(bottom, y)
  end
  return left, top, right, bottom
end

-- Where the game's sprites are drawn for the shader: a corner in the planes, a scale and a size.
local function spriteArea(self, left, top, right, bottom)
  local density, window = self.level.density, self.level.window
  local x = math.max(math.floor((left - SPRITE_MARGIN) * density) - window[1], 0)
  local y = math.max(math.floor((top - SPRITE_MARGIN) * density) - window[2], 0)
  local width = math.min((right - left + 2 * SPRITE_MARGIN) * density, window[3])
  local height = math.min((bottom - top + 2 * SPRITE_MARGIN) * density, window[4])
  local scale = math.min(LARGEST_CANVAS / math.max(width, height), 1)
  -- Sizes go in steps, so that a zoom seldom needs a new canvas.
  local function stepped(size)
    return math.ceil(size * scale / 256) * 256
  end
  return { x, y, scale, width = stepped(width), height = stepped(height) }
end

-- Makes a cleared canvas the target.
local function useCanvas(self, name, area, format)
  local canvas = self.canvases[name]
  if not canvas or canvas:getWidth() ~= area.width or canvas:getHeight() ~= area.height then
    canvas = love.graphics.newCanvas(area.width, area.height, { format = format, dpiscale = 1 })
    self.canvases[name] = canvas
  end
  love.graphics.setCanvas(canvas)
  love.graphics.clear()
  return canvas
end

-- A gamma-correct game draws linear colours, and the water is shaded in sRGB.
local function toSrgb(self, name, area, linear)
  self.srgb = self.srgb or love.graphics.newShader(folder .. "/srgb.glsl")
  local canvas = useCanvas(self, name, area, "rgba8")
  love.graphics.origin()
  love.graphics.setShader(self.srgb)
  love.graphics.setBlendMode("alpha")
  love.graphics.draw(linear)
  return canvas
end

local function drawSprites(self, area, isFlipped)
  local name = isFlipped and "reflected" or "upright"
  love.graphics.push("all")
  love.graphics.setScissor()
  love.graphics.setStencilTest()
  love.graphics.setDepthMode()
  local canvas = useCanvas(self, name, area, "normal")
  for _, sprite in ipairs(self.sprites) do
    love.graphics.origin()
    love.graphics.scale(area[3])
    love.graphics.translate(-area[1] - self.level.window[1], -area[2] - self.level.window[2])
    love.graphics.scale(self.level.density)
    if isFlipped then
      love.graphics.translate(0, 2 * sprite.y)
      love.graphics.scale(1, -1)
    end
    sprite.draw()
  end
  if love.graphics.isGammaCorrect() then
    canvas = toSrgb(self, name .. " in sRGB", area, canvas)
  end
  love.graphics.pop()
  return canvas
end

local function frameOf(self)
  return math.floor(self.time * self.level.fps + 0.001) % self.level.frames
end

local function drawMesh(self, mesh, shader)
  if not mesh then
    return
  end
  local level, before = self.level, love.graphics.getShader()
  send(shader, "water_frame", frameOf(self))
  love.graphics.setShader(shader)
  love.graphics.draw(mesh, 0, 0, 0, 1 / level.density, nil, -level.window[1], -level.window[2])
  love.graphics.setShader(before)
end

function Water:draw()
  local level = self.level
  local left, top, right, bottom = visibleBounds()
  local area = #self.sprites > 0 and spriteArea(self, left, top, right, bottom)
  local vectors = self.ripples:vectors(level.wakes[frameOf(self) + 1] or {}, wakeLength(self))
  local reflected, upright
  for _, body in ipairs(level.bodies) do
    local shader = body.shader
    if area and body.reflects then
      reflected = reflected or drawSprites(self, area, true)
      send(shader, "water_reflected", reflected)
    end
    if area and body.mirrors then
      upright = upright or drawSprites(self, area, false)
      send(shader, "water_upright", upright)
    end
    send(shader, "water_sprites", area or { 0, 0, 0 })
    send(shader, "loop_time", loopTime(self))
    send(shader, "camera", { left - level.view[1], top - level.view[2] })
    send(shader, "water_ripple_count", #vectors / 2)
    if #vectors > 0 then
      send(shader, "water_ripples", unpack(vectors))
    end
    drawMesh(self, body.mesh, shader)
  end
  self.sprites = {}
end

--- Draws what hangs over the water, and the scene's own sprites.
function Water:drawOver()
  self.picture:send("plane", OVER_PLANE)
  drawMesh(self, self.over, self.picture)
end

--- Draws the rest of the map, for a game that has no tile map of its own.
function Water:drawMap()
  self.picture:send("plane", MAP_PLANE)
  drawMesh(self, self.map, self.picture)
end

return Water
