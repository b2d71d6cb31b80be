-- A runner that knows only the kinds of rule named in KNOWS, and trusts whichever has lately missed least.
local KNOWS = "flip shift lines turn repeat cellwise local"
local n, past, misses, last = size(), {}, {}, {}
local cells = n * n

local function grid_of(wall_at)
  local grid = {}
  for y = 0, n - 1 do for x = 0, n - 1 do grid[y * n + x] = wall_at(x, y) end end
  return grid
end
local function at(grid, x, y) return grid[y % n * n + x % n] end
local function differences(a, b)
  local count = 0
  for cell = 1, cells - 2 do if a[cell] ~= b[cell] then count = count + 1 end end
  return count
end
local function best_of(moves, before, now)
  local best, least
  for _, move in ipairs(moves) do
    local count = differences(move(before), now)
    if not least or count < least then best, least = move, count end
  end
  return best(now)
end
local function mover(source)
  return function(grid) return grid_of(function(x, y) return at(grid, source(x, y)) end) end
end

local guess = {}
function guess.flip(now) return grid_of(function(x, y) return not at(now, x, y) end) end
function guess.shift(now, before)
  local moves = {}
  for dx = -2, 2 do for dy = -2, 2 do moves[#moves + 1] = mover(function(x, y) return x + dx, y + dy end) end end
  return best_of(moves, before, now)
end
function guess.turn(now, before)
  local m = n - 1
  return best_of({ mover(function(x, y) return y, m - x end), mover(function(x, y) return m - y, x end),
    mover(function(x, y) return m - x, y end), mover(function(x, y) return y, x end) }, before, now)
end
function guess.lines(now, before)
  local by = {}
  for y = 0, n - 1 do
    local least
    for dx = 0, n - 1 do
      local count = 0
      for x = 0, n - 1 do if at(before, x + dx, y) ~= at(now, x, y) then count = count + 1 end end
      if not least or count < least then by[y], least = dx, count end
    end
  end
  return grid_of(function(x, y) return at(now, x + by[y], y) end)
end
guess["repeat"] = function(now)
  for i = #past - 1, 1, -1 do if differences(past[i], now) == 0 then return past[i + 1] end end
  return now
end
function guess.cellwise(now)
  return grid_of(function(x, y)
    for period = 1, #past // 2 do
      local fits = true
      for i = #past, math.max(period + 1, #past - 20), -1 do
        if at(past[i], x, y) ~= at(past[i - period], x, y) then fits = false break end
      end
      if fits then return at(past[#past + 1 - period], x, y) end
    end
    return at(now, x, y)
  end)
end
local votes = {}
local function around(grid, x, y)
  local key = 0
  local near = { at(grid, x, y), at(grid, x - 1, y), at(grid, x + 1, y), at(grid, x, y - 1), at(grid, x, y + 1) }
  for _, wall in ipairs(near) do
    key = key * 2 + (wall and 1 or 0)
  end
  return key
end
guess["local"] = function(now, before)
  grid_of(function(x, y)
    local key = around(before, x, y)
    votes[key] = (votes[key] or 0) + (at(now, x, y) and 1 or -1)
  end)
  return grid_of(function(x, y) return (votes[around(now, x, y)] or 0) > 0 end)
end

function step()
  local now = grid_of(function(x, y) return is_wall(y * n + x) end)
  local before, choice, least = past[#past], now, math.huge
  past[#past + 1] = now
  for kind in (before and KNOWS or ""):gmatch("%a+") do
    local forecast = guess[kind](now, before)
    misses[kind] = (misses[kind] or 0) / 2 + (last[kind] and differences(last[kind], now) or 0)
    last[kind] = forecast
    if misses[kind] < least then choice, least = forecast, misses[kind] end
  end
  for cell = 0, cells - 1 do predict_wall(cell, choice[cell]) end
  predict_fill_holes()
  route_predicted(predicted_position(), cells - 1)
end
