-- minos map new --script maps/easy.lua -o maps/easy.json

local PERIODS = { 2, 3, 4, 5, 6 }

-- The longest period that is open on this turn.
---@param turn integer
---@return integer
local function period_open_on(turn)
  for period = 6, 2, -1 do
    if turn % period == 0 then return period end
  end
  return 1
end

function design()
  describe("A green wave: each door of the lane opens just as a walker that keeps moving reaches it.")
  for x = 0, maze_width() - 1 do
    for y = 0, maze_height() - 1 do
      set_crossing(x, y, RIGHT, PERIODS[1 + random(#PERIODS)])
      set_crossing(x, y, DOWN, PERIODS[1 + random(#PERIODS)])
    end
  end

  -- A staircase, on which move n can be made on turn n.
  local x, y = maze_width() // 10, maze_height() // 10
  set_start(x, y)
  for turn = 1, maze_width() * 6 // 10 do
    local dir = turn % 10 < 5 and RIGHT or DOWN
    set_crossing(x, y, dir, period_open_on(turn))
    x, y = dir == RIGHT and x + 1 or x, dir == DOWN and y + 1 or y
  end
  set_target(x, y)
end
