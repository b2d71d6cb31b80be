-- A Timing maze map. A river of slow doors has one quick ford,
-- and a fast road lures walkers to the wrong end of it.

-- "easy", "medium" or "difficult": how slow the river is.
local kind = param("kind", "medium")
local river_periods = { easy = 3, medium = 7, difficult = 13 }

-- Called once, on a map whose inner doors are always open.
function design()
  describe("A slow river with one ford, far from the road.")
  local width, height = maze_width(), maze_height()
  for x = 0, width - 1 do
    for y = 0, height - 1 do
      for dir = LEFT, DOWN do set_door(x, y, dir, 1 + random(3)) end
    end
  end

  -- Doors of periods n and n - 1 open together once in n(n - 1) turns.
  local period = assert(river_periods[kind], "there is no such kind")
  local ford = height - 1
  for x = width // 2 - 1, math.min(width * 5 // 8, width - 2) do
    for y = 0, height - 1 do
      set_door(x, y, RIGHT, period)
      set_door(x + 1, y, LEFT, period - 1)
    end
    set_crossing(x, ford, RIGHT, 1)
  end

  local road = height // 4
  for x = 0, width // 2 - 2 do set_crossing(x, road, RIGHT, 1) end
  set_start(0, road)
  set_target(width - 1, road)
  join_regions() -- Every cell must be able to reach every other.
end
