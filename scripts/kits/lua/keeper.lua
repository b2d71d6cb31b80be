-- Your rule for the walls. Cell 0 is the start, and the last cell
-- is the exit. There must always be a way between them.

-- Called once, to build the first grid.
function initiate()
  for _ = 1, cell_count() do
    if changes_left() > 0 then set_wall_on(random(cell_count())) end
  end
  fill_holes() -- This opens a way, if none is left.
end

-- Called every turn. Here each row slides one cell to the right.
function transform()
  for cell = 0, cell_count() - 1 do
    local x = coord(cell, 0)
    local left = cell - x + (x - 1) % size()
    if was_wall(left) ~= was_wall(cell) then switch_wall(cell) end
  end
  fill_holes()
end
