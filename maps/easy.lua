-- minos map new --script maps/easy.lua -o maps/easy.json

local STAIR, LIGHT_GAP = 12, 7

-- The longest period, up to 6, that is open on this turn.
---@param turn integer
---@return integer
local function period_open_on(turn)
  for period = 6, 2, -1 do
    if turn % period == 0 then return period end
  end
  return 1
end

function design()
  describe("A green wave: the lights of the lane open just as a walker that never hesitates reaches them.")
  for x = 0, maze_width() - 1 do
    for y = 0, maze_height() - 1 do
      for dir = LEFT, DOWN do set_door(x, y, dir, 4 + random(3)) end
    end
  end

  -- A staircase from the corner, on which move n can be made on turn n.
  local x, y = 0, 0
  for turn = 1, math.min(maze_width(), maze_height()) * 17 // 10 do
    local dir = turn // STAIR % 2 == 0 and RIGHT or DOWN
    set_crossing(x, y, dir, turn % LIGHT_GAP == 0 and period_open_on(turn) or 1)
    x, y = dir == RIGHT and x + 1 or x, dir == DOWN and y + 1 or y
  end
  set_target(x, y)
end
