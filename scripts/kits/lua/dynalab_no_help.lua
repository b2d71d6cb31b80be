-- A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.
-- The two run as separate instances. This runner calls no helper, and finds its own way.
-- It is written for the preset `deduction`, where a runner that misses the exit goes back to the start.

local last = cell_count() - 1

-- Searches breadth first from the exit.
---@return table<integer, integer> onward for each cell that leads to the exit, the direction to take from it
local function ways_to_exit()
  local onward, queue = {}, { last }
  for _, cell in ipairs(queue) do
    for dir = 0, 2 * dimensions() - 1 do
      local other = neighbor(cell, dir)
      if other >= 0 and other ~= last and not onward[other] and not is_wall(other) then
        onward[other] = dir < 4 and (dir + 2) % 4 or dir ~ 1 -- This is the opposite direction.
        queue[#queue + 1] = other
      end
    end
  end
  return onward
end

-- Runner: commits a route. The walls move before it is walked, so the way to win is to predict them.
function step()
  -- This trusts today's walls. A runner that remembers earlier grids can do better.
  local onward = ways_to_exit()
  local cell = position()
  while onward[cell] do
    route_add(onward[cell])
    cell = neighbor(cell, onward[cell])
  end
end

-- Keeper: builds the first grid. fill_holes opens a path if none is left.
function initiate()
  for _ = 1, cell_count() // 3 do
    if changes_left() > 0 then set_wall_on(random(cell_count())) end
  end
  fill_holes()
end

-- Keeper: moves the walls. Here each cell copies the one before it, while the rules allow more changes.
function transform()
  for cell = 1, last - 1 do
    local before = (cell + last - 3) % (last - 1) + 1
    if changes_left() > 2 and was_wall(cell) ~= was_wall(before) then switch_wall(cell) end
  end
  fill_holes()
end
