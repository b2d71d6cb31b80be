-- Moves by everything that differs from run to run in a stock Lua.
local keys = {}
for index = 1, 40 do
  keys["key" .. index], keys[{}], keys[function() return index end] = index, index + 1, index + 2
end
keys[print], keys[door], keys[coroutine.create(print)] = 1, 2, 3

function step()
  local sum, ties = math.random(1000), {}
  local function mix(text)
    for index = 1, #text do sum = (sum * 31 + text:byte(index)) % 1000003 end
  end
  for key, value in pairs(keys) do mix(tostring(key) .. value) end
  for index = 1, 200 do ties[index] = { rank = index % 3, index = index } end
  table.sort(ties, function(a, b) return a.rank < b.rank end)
  for _, tie in ipairs(ties) do sum = (sum * 31 + tie.index) % 1000003 end
  mix(tostring({}) .. ("%p %s %.17g %.17g"):format(ties, 0 / 0, math.sin(turn()), turn() ^ 0.3))
  mix(tostring(collectgarbage("count")) .. fuel_left())
  return sum % 4
end
