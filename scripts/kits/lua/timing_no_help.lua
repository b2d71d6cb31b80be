-- A Timing maze walker that calls no helper. It roams until it has seen the target, then heads for it.
-- It searches depth first with its own feet. A better one plans over the doors that door(dx, dy, dir) shows.

local DX = { [LEFT] = -1, [UP] = 0, [RIGHT] = 1, [DOWN] = 0 }
local DY = { [LEFT] = 0, [UP] = -1, [RIGHT] = 0, [DOWN] = 1 }

-- Top-level variables last for the whole game. Places here are offsets from the start.
local goal_x, goal_y, has_seen_target = 0, 0, false
---@type table<integer, integer> for each cell visited on the way to this goal, the direction that leads back
local way_back = {}
---@type table<integer, integer> for each side of this cell: 1 once our door has opened, plus 2 once the other has
local opened = {}
local waited = 0

-- Folds the maze onto 256 x 256 slots.
---@param x integer
---@param y integer
---@return integer
local function slot(x, y)
  return (x & 255) * 256 + (y & 255)
end

-- Whether a goal at this offset is near, or lies beyond the perimeter.
---@param dx integer
---@param dy integer
---@return boolean
local function is_goal_spent(dx, dy)
  local distance, reach = math.abs(dx) + math.abs(dy), radius() // 2
  return distance <= reach or door(dx * reach // distance, dy * reach // distance, LEFT) == UNSEEN
end

-- Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT.
---@return integer
function step()
  local x, y = -start_dx(), -start_dy()
  if not has_seen_target and (target_visible() or is_goal_spent(goal_x - x, goal_y - y)) then
    has_seen_target = target_visible()
    goal_x = x + (has_seen_target and target_dx() or random(2 * maze_width()) - maze_width())
    goal_y = y + (has_seen_target and target_dy() or random(2 * maze_height()) - maze_height())
    way_back = { [slot(x, y)] = WAIT }
  end
  draw_mark(goal_x - x, goal_y - y, 1) -- The viewer shows this.

  -- This picks the crossing into a new cell that points most towards the goal, or else the way back.
  local best, best_gain = way_back[slot(x, y)], math.mininteger
  for dir = LEFT, DOWN do
    if waited == 0 then opened[dir] = 0 end
    if door(0, 0, dir) == OPEN then opened[dir] = opened[dir] | 1 end
    if door(DX[dir], DY[dir], (dir + 2) % 4) == OPEN then opened[dir] = opened[dir] | 2 end
    -- A door that stays closed for L turns never opens.
    local may_open = opened[dir] == 3 or waited + 1 < max_frequency()
    local gain = DX[dir] * (goal_x - x) + DY[dir] * (goal_y - y)
    if may_open and gain > best_gain and not way_back[slot(x + DX[dir], y + DY[dir])] then
      best, best_gain = dir, gain
    end
  end

  if best == WAIT or not can_move(best) then
    waited = waited + 1
    return WAIT
  end
  local next_slot = slot(x + DX[best], y + DY[best])
  way_back[next_slot] = way_back[next_slot] or (best + 2) % 4
  waited = 0
  return best
end
