-- Explores until it has seen the target, then takes the earliest route that the notebook can find.
-- explorer.rhai is its twin.

-- The turns to expect at a crossing that is not known yet. Too low, and the walker is lured into the unknown
-- for ever; too high, and it goes far round to keep to doors that it knows.
local FIRST_GUESS = param("unknown_cost", 3)
-- A plan is kept for this many turns, since the drone learns little in one.
local PATIENCE = param("patience", 4)

local moves_made = 0
local next_plan = 0
local chasing = false

-- The maze's own pace so far is the best guide to the part that is not known.
---@return integer
local function unknown_cost()
  return math.min((turn() + 10 * FIRST_GUESS) // (moves_made + 10) + 1, 4 * FIRST_GUESS)
end

local function plan()
  chasing = target_known()
  if chasing then
    plan_route(known_target_dx(), known_target_dy(), unknown_cost())
    next_plan = turn() + PATIENCE
  else
    plan_explore(unknown_cost())
    -- Changing goal too often would leave it dithering between two.
    next_plan = turn() + 4 * PATIENCE
  end
end

-- Shows the goal in the viewer.
local function draw_plan()
  draw_mark(plan_dx(), plan_dy(), chasing and 2 or 1)
end

---@return integer
function step()
  if plan_length() == 0 or turn() >= next_plan or target_known() ~= chasing then plan() end
  draw_plan()

  local move = plan_move()
  if move ~= WAIT then moves_made = moves_made + 1 end
  return move
end
