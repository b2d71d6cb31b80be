-- Plots what a trace records on each turn, then makes the trace's move. The test fills in the moves, each plus 1.
local moves = "MOVES"

function step()
  local reach, counts, checksum = math.min(radius() + 2, 100), { [UNSEEN] = 0, 0, 0, 0 }, 0
  for dx = -reach, reach do
    for dy = -reach, reach do
      for dir = LEFT, DOWN do
        local state = door(dx, dy, dir)
        counts[state] = counts[state] + 1
        checksum = checksum + state * (((dx + 100) * 200 + dy + 100) * 4 + dir)
      end
    end
  end
  local row = { counts[CLOSED] + counts[OPEN] + counts[BOUNDARY], counts[OPEN], counts[BOUNDARY], checksum }
  for _, value in ipairs(row) do plot("", value) end
  plot("", start_dx())
  plot("", start_dy())
  if target_visible() then
    plot("", target_dx())
    plot("", target_dy())
  end
  return tonumber(moves:sub(turn(), turn())) - 1
end
