-- Keeper: the square rings of each x-y slice turn by two cells, each ring against its neighbours.
-- Legal in every preset, but hunter and stepwise refuse so many changes, so there it stands still.

function initiate()
  for _ = 1, cell_count() do
    if changes_left() > 0 then set_wall_on(random(cell_count())) end
  end
  fill_holes()
end

-- The next cell clockwise in the same ring, and the ring's number from the outside.
---@param cell integer
---@return integer, integer
local function clockwise(cell)
  local x, y = coord(cell, 0), coord(cell, 1)
  local ring = math.min(x, y, size() - 1 - x, size() - 1 - y)
  local far = size() - 1 - ring
  if ring == far then return cell, ring end
  if y == ring and x < far then return neighbor(cell, RIGHT), ring end
  if x == far and y < far then return neighbor(cell, DOWN), ring end
  return neighbor(cell, x > ring and LEFT or UP), ring
end

function transform()
  for cell = 0, cell_count() - 1 do
    local ahead, ring = clockwise((clockwise(cell)))
    -- Switching is all that newcomer allows.
    if was_wall(cell) ~= was_wall(ahead) then switch_wall(ring % 2 == 0 and ahead or cell) end
  end
  fill_holes()
end
