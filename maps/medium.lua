-- minos map new --script maps/medium.lua -o maps/medium.json

function design()
  describe("A lure: a free road runs straight at the target, into a long pocket that ends one wall short of it.")
  local width, height = maze_width(), maze_height()
  for x = 0, width - 1 do
    for y = 0, height - 1 do
      for dir = LEFT, DOWN do set_door(x, y, dir, 1 + random(4)) end
    end
  end

  local road, mouth, bottom, half = height // 2, width // 5, width * 3 // 4, height // 4
  set_start(mouth // 2, road)
  set_target(bottom + 2, road)
  for x = mouth // 2, bottom do set_crossing(x, road, RIGHT, 1) end

  -- The pocket's two sides and its bottom. Its walls look like any closed door.
  for x = mouth, bottom do
    set_crossing(x, road - half, UP, 0)
    set_crossing(x, road + half, DOWN, 0)
  end
  for y = road - half, road + half do set_crossing(bottom, y, RIGHT, 0) end
end
