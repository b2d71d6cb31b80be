-- minos map new --script maps/difficult.lua -o maps/difficult.json

-- From the inside out: each moat's distance from the keep, and the periods of its two banks.
local MOATS = { { 6, 41, 43 }, { 14, 37, 41 }, { 22, 31, 37 }, { 30, 29, 31 } }
-- A ford opens too seldom to be noticed in passing.
local FORD = 48

-- Gives every crossing out of a square two coprime doors, but for one ford on the far side.
---@param x integer
---@param y integer
---@param moat integer[]
local function dig(x, y, moat)
  local reach, inner, outer = table.unpack(moat)
  local ford = random(2 * reach + 1) - reach
  for along = -reach, reach do
    local edges = {
      [LEFT] = { x - reach, y + along },
      [UP] = { x + along, y - reach },
      [RIGHT] = { x + reach, y + along },
      [DOWN] = { x + along, y + reach },
    }
    for side = LEFT, DOWN do
      local edge, is_ford = edges[side], side == DOWN and along == ford
      set_crossing(edge[1], edge[2], side, is_ford and FORD or outer)
      set_door(edge[1], edge[2], side, is_ford and FORD or inner)
    end
  end
end

function design()
  describe("Coprime moats: each door opens often, but touching doors open together once in about a thousand turns.")
  local width, height = maze_width(), maze_height()
  for x = 0, width - 1 do
    for y = 0, height - 1 do
      set_crossing(x, y, RIGHT, 1 + random(2))
      set_crossing(x, y, DOWN, 1 + random(2))
    end
  end

  local x, y = width * 6 // 10, height * 6 // 10
  set_start(3, 3)
  set_target(x, y)
  for _, moat in ipairs(MOATS) do dig(x, y, moat) end
end
