-- The game's rings and wakes, as the list that the shader reads.
local CONTACT, RING, WAKE = 0, 1, 2
local MOST_SOURCES = 64
local RING_SECONDS = 1.2
local WAKE_SECONDS = 1.5 -- for a wake to fade, once its swimmer has stopped
local WAKE_PIECES = 4

---@class Ripples
---@field private rings table[]
---@field private trails table<any, table>
local Ripples = {}
Ripples.__index = Ripples

---@return Ripples
function Ripples.new()
  return setmetatable({ rings = {}, trails = {} }, Ripples)
end

---@param x number
---@param y number
---@param radius number
function Ripples:ring(x, y, radius)
  table.insert(self.rings, 1, { x = x, y = y, radius = radius, seconds = 0 })
  self.rings[MOST_SOURCES + 1] = nil
end

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

local function between(a, b, share)
  return { x = a.x + (b.x - a.x) * share, y = a.y + (b.y - a.y) * share }
end

--- A trail has the swimmer's place first, and then a few of the places that it has passed.
---@param key any
---@param x number
---@param y number
---@param radius number
---@param length number
function Ripples:wake(key, x, y, radius, length)
  local head = { x = x, y = y, seconds = 0 }
  local trail = self.trails[key]
  if not trail or distance(head, trail[1]) > length then
    trail = { head, { x = x, y = y, seconds = 0 } }
  elseif distance(head, trail[1]) == 0 then
    head = trail[1] -- so that the wake of a swimmer at rest fades
  elseif distance(trail[1], trail[2]) >= length / WAKE_PIECES then
    table.insert(trail, 1, head)
  end
  trail.fresh = head ~= trail[1]
  trail[1], trail.radius, trail.unseen = head, radius, 0
  trail[WAKE_PIECES + 3] = nil
  self.trails[key] = trail
end

---@param dt number
function Ripples:update(dt)
  for i = #self.rings, 1, -1 do
    self.rings[i].seconds = self.rings[i].seconds + dt
    if self.rings[i].seconds >= RING_SECONDS then
      self.rings[i] = nil
    end
  end
  for key, trail in pairs(self.trails) do
    -- A place that was given in this frame is still new.
    for i = trail.fresh and 2 or 1, #trail do
      trail[i].seconds = trail[i].seconds + dt
    end
    trail.fresh, trail.unseen = false, trail.unseen + dt
    if trail.unseen >= WAKE_SECONDS then
      self.trails[key] = nil
    end
  end
end

local function add(vectors, from, to, kind, radius, fromAge, toAge)
  if #vectors < 2 * MOST_SOURCES then
    table.insert(vectors, { from.x, from.y, to.x, to.y })
    table.insert(vectors, { kind, radius, fromAge, toAge })
  end
end

local function isOnTheWay(from, place, to)
  return to and distance(from, place) + distance(place, to) < distance(from, to) + 0.01
end

-- Pieces in one direction are joined, which is smoother and costs the shader less.
local function addTrail(vectors, trail, length)
  local from, behind = trail[1], 0
  local age = from.seconds / WAKE_SECONDS
  if trail.unseen < 0.1 * WAKE_SECONDS then
    local left, right = from.x - trail.radius + 1, from.x + trail.radius - 1
    add(vectors, { x = left, y = from.y }, { x = right, y = from.y }, CONTACT, 0, 0, 0)
  end
  for i = 2, #trail do
    local to = trail[i]
    behind = behind + distance(trail[i - 1], to)
    local older = math.max(behind / length, to.seconds / WAKE_SECONDS)
    if age < 1 and (older >= 1 or not isOnTheWay(from, to, trail[i + 1])) then
      if distance(from, to) > 0.5 then
        local last = older > 1 and between(from, to, (1 - age) / (older - age)) or to
        add(vectors, from, last, WAKE, trail.radius, age, math.min(older, 1))
      end
      from, age = to, older
    end
  end
end

---@param numbers number[] of the scene's own sprites, which come first
---@param length number of a wake
---@return number[][]
function Ripples:vectors(numbers, length)
  local vectors = {}
  for i = 1, #numbers, 4 do
    table.insert(vectors, { unpack(numbers, i, i + 3) })
  end
  for _, trail in pairs(self.trails) do
    addTrail(vectors, trail, length)
  end
  for _, ring in ipairs(self.rings) do
    local age = ring.seconds / RING_SECONDS
    add(vectors, ring, ring, RING, ring.radius, age, age)
  end
  return vectors
end

return Ripples
