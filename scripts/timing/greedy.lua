-- A first walker: take the open crossing that looks best, and remember where you have been.
-- greedy.rhai and greedy.wat make the same moves.

local DX = { [LEFT] = -1, [UP] = 0, [RIGHT] = 1, [DOWN] = 0 }
local DY = { [LEFT] = 0, [UP] = -1, [RIGHT] = 0, [DOWN] = 1 }

-- Top-level variables last for the whole game.
---@type table<integer, integer> turns spent in each cell
local wear = {}

-- Folds the maze onto 256 x 256 slots, by each cell's offset from the start.
---@param dx integer
---@param dy integer
---@return integer
local function slot(dx, dy)
  return ((dx - start_dx()) & 255) * 256 + ((dy - start_dy()) & 255)
end

-- Lower is better. Wear pushes the walker out of dead ends, and around the maze while it sees no target.
---@param dx integer
---@param dy integer
---@return integer
local function cost(dx, dy)
  local worn = wear[slot(dx, dy)] or 0
  if not target_visible() then return worn end
  return worn + 8 * (math.abs(target_dx() - dx) + math.abs(target_dy() - dy))
end

function step()
  local here = slot(0, 0)
  wear[here] = (wear[here] or 0) + 1

  local best, lowest = WAIT, cost(0, 0)
  for dir = LEFT, DOWN do
    if can_move(dir) and cost(DX[dir], DY[dir]) < lowest then
      best, lowest = dir, cost(DX[dir], DY[dir])
    end
  end
  return best
end
