-- A Timing maze walker.
-- It explores until it has seen the target, then heads for it.

-- How many turns to expect at a crossing whose doors are not known yet.
-- Try 8.
local unknown_cost = param("unknown_cost", 4)

-- Top-level variables last for the whole game.
local next_plan = 0

-- Called every turn.
-- Returns LEFT, UP, RIGHT, DOWN or WAIT.
-- All places are offsets from your own cell.
---@return integer
function step()
  -- The host's notebook remembers all that the drone has seen, and
  -- plans routes over it.
  if plan_length() == 0 or turn() >= next_plan then
    next_plan = turn() + 10
    if target_known() then
      plan_route(known_target_dx(), known_target_dy(), unknown_cost)
    else
      plan_explore(unknown_cost)
    end
  end
  draw_mark(plan_dx(), plan_dy(), 1) -- The viewer shows this.

  -- The plan's next direction if both doors are open now, and otherwise
  -- WAIT.
  return plan_move()
end
