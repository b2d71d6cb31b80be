-- Keeper: a cellular automaton like Conway's Life, on the cells that share a side, mended by fill_holes.
-- Legal in every preset, but hunter and stepwise refuse so many changes, so there it stands still.

-- By the number of neighbouring walls: where a wall is born, and where one survives.
---@type table<integer, boolean>, table<integer, boolean>
local BORN, SURVIVES = { [1] = true, [2] = true, [3] = true }, { [2] = true }

function initiate()
  local throws = cell_count()
  while throws > 0 and changes_left() > 0 do
    set_wall_on(random(cell_count()))
    throws = throws - 1
  end
  fill_holes()
end

---@param cell integer
---@return integer
local function walls_around(cell)
  local count = 0
  for dir = 0, 2 * dimensions() - 1 do
    local other = neighbor(cell, dir)
    if other >= 0 and was_wall(other) then count = count + 1 end
  end
  return count
end

function transform()
  for cell = 0, cell_count() - 1 do
    local count = walls_around(cell)
    if was_wall(cell) and not SURVIVES[count] or not was_wall(cell) and BORN[count] then switch_wall(cell) end
  end
  fill_holes()
end
