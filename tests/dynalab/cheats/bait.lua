-- Switches every cell on turns 1 and 2, and is then pure noise for ever.
local state = 0
local function roll(n)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % n
end

function initiate()
  state = random(1 << 30)
  for cell = 1, cell_count() - 2 do
    if changes_left() > 0 and random(100) < 44 then set_wall_on(cell) end
  end
  fill_holes()
end

function transform()
  if turn() <= 2 then
    for cell = 1, cell_count() - 2 do switch_wall(cell) end
    return fill_holes()
  end
  for cell = 1, cell_count() - 2 do
    if cell // 9 % 2 == 1 then set_wall_on(cell) else set_wall_off(cell) end
  end
  for y = 1, 7, 2 do set_wall_off(9 * y + roll(9)) end
end
