-- A Dynalab player: a runner for your rivals' labyrinths, and a keeper
-- for your own.
-- The two run as separate instances.
-- This one is legal in every preset but hardcore, which has no helpers.
-- It is written for the preset `deduction`, where a runner that misses
-- the exit goes back to the start.

local last = cell_count() - 1

-- Runner: commits a route. The walls move before it is walked, so the
-- way to win is to predict them.
function step()
  -- This trusts today's walls.
  -- past_wall, predict_wall and route_predicted can do better.
  route_shortest(position(), last)
end

-- Keeper: builds the first grid.
-- fill_holes opens a path if none is left.
function initiate()
  for _ = 1, cell_count() // 3 do
    if changes_left() > 0 then set_wall_on(random(cell_count())) end
  end
  fill_holes()
end

-- Keeper: moves the walls. Here each cell copies the one before it,
-- while the rules allow more changes.
function transform()
  for cell = 1, last - 1 do
    local before = (cell + last - 3) % (last - 1) + 1
    if changes_left() > 2 and was_wall(cell) ~= was_wall(before) then switch_wall(cell) end
  end
  fill_holes()
end
