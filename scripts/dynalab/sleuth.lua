-- Runner: works out the keeper's rule from the grids that it has seen, and walks tomorrow's labyrinth.
-- Legal in every preset.
--
-- A clue sorts the cells into classes, such as "the cell to my left is a wall" or "three neighbours are walls", and
-- learns how often each class is a wall on the next turn. A theory cuts the grid into zones, and lets each zone
-- follow its own clue. Both are believed as far as they have foretold the grids so far. Sleuth draws a few next grids
-- from that belief, and takes the route that does best in them.

---@alias Cells table<integer, number> a number for each cell; in a grid, 1 is a wall
---@alias Clue { read: (fun(last: Cells): Cells), hunch: number[], weight: number, classes: Cells? }
---@alias Bet { clue: Clue, score: number, walls: number[], seen: number[] } one clue's record in one zone
---@alias Zone { cells: integer[], bets: Bet[] }
---@alias Theory { phases: Zone[][], score: number } its zones for each turn of a cycle

local SIZE, AXES, EXIT = size(), dimensions(), cell_count() - 1
local EFFORT = param("effort", 55000) -- cells times bets on each turn; this much fits the default step budget
local LONGEST_PERIOD, MOST_DRAWS, FADE = 8, 12, 0.9
local COPIES, UNKNOWN = { [0] = 0.03, 0.97 }, {} -- each class's chance of a wall before any evidence, if not a half
local log, exp = math.log, math.exp

---@type Cells[], Theory[], Clue[], table<integer, boolean>
local grids, theories, clues, doubtful = {}, {}, {}, {}

---@generic T
---@param value fun(cell: integer): T
---@return table<integer, T>
local function each_cell(value)
  local values = {}
  for cell = 0, EXIT do values[cell] = value(cell) end
  return values
end

---@type table<integer, table<integer, integer>> each cell's neighbours, by direction
local SIDES = each_cell(function(cell)
  local sides = {}
  for dir = 0, 2 * AXES - 1 do
    local other = neighbor(cell, dir)
    if other >= 0 then sides[dir] = other end
  end
  return sides
end)

---@type fun(cell: integer, axis: integer, place: integer): integer
local function moved_to(cell, axis, place)
  return cell + (place % SIZE - coord(cell, axis)) * math.tointeger(SIZE ^ axis)
end

---@type fun(cell: integer, axis: integer, by: integer): integer
local function shifted(cell, axis, by) return moved_to(cell, axis, coord(cell, axis) + by) end

---@type fun(a: integer, b: integer): integer
local function apart(a, b)
  local sum = 0
  for axis = 0, AXES - 1 do sum = sum + math.abs(coord(a, axis) - coord(b, axis)) end
  return sum
end

---@type fun(cell: integer): integer
local function ring_of(cell)
  local x, y = coord(cell, 0), coord(cell, 1)
  return math.min(x, y, SIZE - 1 - x, SIZE - 1 - y)
end

---@type fun(cell: integer, by: integer): integer
local function round_ring(cell, by)
  local ring = ring_of(cell)
  local side = SIZE - 1 - 2 * ring
  if side == 0 then return cell end
  local x, y = coord(cell, 0) - ring, coord(cell, 1) - ring
  local along = ((x >= y and x + y or -x - y) + by) % (4 * side)
  local out = math.min(along, 4 * side - along)
  local more, less = math.min(out, side), math.max(out - side, 0)
  if along > 2 * side then more, less = less, more end
  return moved_to(moved_to(cell, 0, ring + more), 1, ring + less)
end

-- Searching ----------------------------------------------------------------------------------------------------------

-- Dijkstra's search from the exit, through the cells that have a price.
---@param price Cells
---@return Cells costs
local function search(price)
  local costs = { [EXIT] = 0 }
  queue_push(0, 0, EXIT)
  for _ = 0, EXIT do
    if queue_len(0) == 0 then break end
    local cell = queue_pop(0)
    for _, other in pairs(SIDES[cell]) do
      if price[other] and not costs[other] then
        costs[other] = costs[cell] + price[other]
        queue_push(0, costs[other], other)
      end
    end
  end
  return costs
end

-- The cheapest way to the exit, by the lowest cells among equals.
---@type fun(costs: Cells, cell: integer): cells: integer[], dirs: integer[]
local function descend(costs, cell)
  local cells, dirs = { cell }, {}
  while cell ~= EXIT do
    local best, way = cell, 0
    for dir, other in pairs(SIDES[cell]) do
      local cost = costs[other] or math.huge
      if cost < costs[best] or cost == costs[best] and other < best then best, way = other, dir end
    end
    cell, cells[#cells + 1], dirs[#dirs + 1] = best, best, way
  end
  return cells, dirs
end

---@type fun(grid: Cells): Cells
local function steps_to_exit(grid)
  return search(each_cell(function(cell) return grid[cell] == 0 and 1 or nil end))
end

-- The cells that every path crosses. The rule may have made walls of these, for fill_holes to open.
---@type fun(grid: Cells): table<integer, boolean>
local function bottlenecks(grid)
  local path, place, found, reached, farthest = descend(steps_to_exit(grid), 0), {}, {}, {}, 1
  for index, cell in ipairs(path) do place[cell] = index end
  for index, cell in ipairs(path) do
    found[cell] = farthest <= index
    local pending = { cell }
    while #pending > 0 do
      for _, other in pairs(SIDES[table.remove(pending)]) do
        farthest = math.max(farthest, place[other] or 0)
        if grid[other] == 0 and not place[other] and not reached[other] then
          reached[other], pending[#pending + 1] = true, other
        end
      end
    end
  end
  return found
end

-- Clues --------------------------------------------------------------------------------------------------------------

-- Each cell takes after one other. Class 2 is a wall that seems to have been opened only to leave a path.
---@type fun(weight: number, source_of: fun(cell: integer): integer): Clue
local function motion(weight, source_of)
  local sources
  return { weight = weight, hunch = COPIES, read = function(last)
    sources = sources or each_cell(source_of)
    local grid, classes = grids[#grids], {}
    for cell = 0, EXIT do
      local source = sources[cell]
      classes[cell] = doubtful[source] and (last[source] or 0) > 0 and 2 or grid[source]
    end
    return classes
  end }
end

---@type fun(weight: number, class_of: (fun(cell: integer, grid: Cells): integer), hunch: number[]?): Clue
local function feature(weight, class_of, hunch)
  return { weight = weight, hunch = hunch or UNKNOWN, read = function()
    local grid, classes = grids[#grids], {}
    for cell = 0, EXIT do classes[cell] = class_of(cell, grid) end
    return classes
  end }
end

-- Each cell follows itself and a count of the walls around it, on the first few axes.
---@param axes integer
---@param corners boolean whether diagonal neighbours count
---@param edge integer? what lies beyond the edge; nil wraps round
---@return Clue
local function automaton(axes, corners, edge)
  return { weight = 1, hunch = UNKNOWN, read = function()
    local grid = grids[#grids]
    local sums = grid
    for axis = 0, axes - 1 do
      local from, gap = corners and sums or grid, math.tointeger(SIZE ^ axis)
      local beyond, span, wider = edge and edge * (corners and math.tointeger(3 ^ axis) or 1), gap * (SIZE - 1), {}
      for cell = 0, EXIT do
        local place = cell // gap % SIZE
        wider[cell] = sums[cell] + (place > 0 and from[cell - gap] or beyond or from[cell + span])
          + (place < SIZE - 1 and from[cell + gap] or beyond or from[cell - span])
      end
      sums = wider
    end
    return each_cell(function(cell) return 2 * sums[cell] + grid[cell] end)
  end }
end

---@type fun(...: Clue[]): Clue[]
local function joined(...)
  local all = {}
  for _, list in ipairs { ... } do table.move(list, 1, #list, #all + 1, all) end
  return all
end

-- Small motions are the likelier ones.
---@type fun(most: integer, source_of: fun(cell: integer, by: integer): integer): Clue[]
local function motions(most, source_of)
  local list = {}
  for by = 1, most do
    for sign = -1, 1, 2 do list[#list + 1] = motion(1 / by, function(cell) return source_of(cell, sign * by) end) end
  end
  return list
end

---@return Clue[]
local function symmetries()
  local list = { motion(1, function(cell) return EXIT - cell end) }
  for a = 0, AXES - 1 do
    list[#list + 1] = motion(1, function(cell) return moved_to(cell, a, ~coord(cell, a)) end)
    for b = 0, a - 1 do
      for flips = 0, 3 do -- two mirrors and two quarter turns
        list[#list + 1] = motion(1, function(cell)
          return moved_to(moved_to(cell, a, coord(cell, b) ~ -(flips % 2)), b, coord(cell, a) ~ -(flips // 2))
        end)
      end
    end
  end
  return list
end

---@return Clue[]
local function neighbourhoods()
  local list = { feature(1, function(cell, grid) return 2 * math.min(apart(cell, position()), 4) + grid[cell] end) }
  for _, shape in ipairs { { AXES, false }, { AXES, true }, AXES > 2 and { 2, true } or nil } do
    for edge = 0, 2 do list[#list + 1] = automaton(shape[1], shape[2], edge < 2 and edge or nil) end
  end
  for axis = 0, AXES - 1 do
    local back = each_cell(function(cell) return shifted(cell, axis, -1) end)
    local forth = each_cell(function(cell) return shifted(cell, axis, 1) end)
    list[#list + 1] = feature(1, function(cell, grid) return 4 * grid[back[cell]] + 2 * grid[forth[cell]] + grid[cell] end)
    for _, side in ipairs { back, forth } do -- a wave of changes
      list[#list + 1] = feature(1, function(cell, grid)
        return 2 * (grid[side[cell]] ~ (grids[#grids - 1] or grid)[side[cell]]) + grid[cell]
      end)
    end
  end
  return list
end

---@return Clue[] repeats, Clue[] clocks
local function rhythms()
  local repeats, clocks = {}, { feature(0.3, function() return 0 end) }
  for period = 2, LONGEST_PERIOD do
    repeats[#repeats + 1] = feature(2 / period, function(cell)
      local earlier = grids[#grids + 1 - period]
      return earlier and earlier[cell] or 2
    end, COPIES)
    clocks[period] = feature(1 / period, function() return #grids % period == 0 and 1 or 0 end)
  end
  return repeats, clocks
end

-- Theories -----------------------------------------------------------------------------------------------------------

-- Adds a theory with as many of its clues as the effort allows.
---@param candidates Clue[]
---@param zone_of fun(cell: integer): integer
---@param period integer? the rule may differ from turn to turn of a cycle this long
local function suppose(candidates, zone_of, period)
  local count, total, phases = math.min(#candidates, EFFORT // EXIT), 0, {}
  if count < 1 then return end
  EFFORT = EFFORT - count * EXIT
  for index = 1, count do
    local clue = candidates[index]
    if not clue.classes then clue.classes, clues[#clues + 1] = {}, clue end
    total = total + clue.weight
  end
  for phase = 1, period or 1 do
    local zones, by_name = {}, {}
    for cell = 1, EXIT - 1 do
      local name = zone_of(cell)
      if not by_name[name] then
        local bets = {}
        for index = 1, count do
          bets[index] = { clue = candidates[index], score = log(candidates[index].weight / total), walls = {}, seen = {} }
        end
        by_name[name] = { cells = {}, bets = bets }
        zones[#zones + 1] = by_name[name]
      end
      table.insert(by_name[name].cells, cell)
    end
    phases[phase] = zones
  end
  theories[#theories + 1] = { phases = phases, score = 0 }
end

function setup()
  local still, repeats, clocks = { motion(8, function(cell) return cell end) }, rhythms()
  local slides, steps = {}, {}
  for axis = 0, AXES - 1 do
    slides[axis + 1] = motions(math.min(SIZE // 2, 4), function(cell, by) return shifted(cell, axis, by) end)
    steps = joined(steps, { slides[axis + 1][1], slides[axis + 1][2] })
  end
  local turns, mirrors = motions(3, round_ring), symmetries()
  local common = joined(still, steps, { turns[1], turns[2] }, mirrors, neighbourhoods())
  local rare = motions(SIZE + 2, function(cell, by) return (cell + by) % (EXIT + 1) end)
  for down = -2, 2 do
    local function slant(cell, by) return shifted(shifted(cell, 0, by), 1, down) end
    if down ~= 0 then rare = joined(motions(2, slant), rare) end
  end

  local function whole() return 0 end
  suppose(joined(common, repeats), whole)
  for axis, along in ipairs(slides) do
    suppose(joined(still, along), function(cell) return coord(cell, axis == 1 and 1 or 0) end)
  end
  suppose(joined(still, turns, AXES == 2 and mirrors or {}), ring_of)
  suppose(joined(still, repeats, clocks), function(cell) return cell end)
  suppose(joined(table.unpack(slides)), whole)
  suppose(common, whole, 2)
  for axis, along in ipairs(AXES > 2 and slides or {}) do
    suppose(joined(still, along), function(cell) return moved_to(cell, axis - 1, 0) end)
  end
  suppose(rare, whole)
  suppose(common, whole, 3)
  suppose(joined(still, steps), function(cell) return cell end)
  for axis, along in ipairs(slides) do
    suppose(joined(still, along), function(cell) return moved_to(cell, axis - 1, 0) end, 2)
  end
end

-- Turns scores into the logarithms of shares of 1, and returns the logarithm of what they added up to.
---@type fun(rivals: { score: number }[]): number
local function normalise(rivals)
  local best, sum = -math.huge, 0
  for _, rival in ipairs(rivals) do best = rival.score > best and rival.score or best end
  for _, rival in ipairs(rivals) do sum = sum + exp(rival.score - best) end
  local total = best + log(sum)
  for _, rival in ipairs(rivals) do rival.score = rival.score - total end
  return total
end

-- Scores every bet on the grid that has just arrived, cell by cell, learning as it goes.
---@param grid Cells
local function learn(grid)
  for _, theory in ipairs(theories) do
    theory.score = theory.score * FADE
    for _, zone in ipairs(theory.phases[#grids % #theory.phases + 1]) do
      local cells = zone.cells
      for _, bet in ipairs(zone.bets) do
        local classes, hunch, walls, seen, score = bet.clue.classes, bet.clue.hunch, bet.walls, bet.seen, bet.score
        for index = 1, #cells do
          local cell = cells[index]
          local class, wall, trust = classes[cell], grid[cell], doubtful[cell] and 0.25 or 1
          local hits, tries = walls[class] or hunch[class] or 0.25, seen[class] or hunch[class] and 1 or 0.5
          score = score + trust * log((wall == 1 and hits or tries - hits) / tries)
          walls[class], seen[class] = hits + wall, tries + trust
        end
        bet.score = score
      end
      theory.score = theory.score + normalise(zone.bets)
    end
  end
  normalise(theories)
end

---@return Cells chances of a wall on the next turn
local function forecast()
  local chances = each_cell(function() return 0 end)
  for _, theory in ipairs(theories) do
    for _, zone in ipairs(theory.score > -6 and theory.phases[#grids % #theory.phases + 1] or {}) do
      for _, bet in ipairs(zone.bets) do
        local belief = exp(theory.score + bet.score)
        for _, cell in ipairs(belief > 0.002 and zone.cells or {}) do
          local class = bet.clue.classes[cell]
          local chance = bet.seen[class] and bet.walls[class] / bet.seen[class] or bet.clue.hunch[class] or 0.5
          chances[cell] = chances[cell] + belief * chance
        end
      end
    end
  end
  return chances
end

-- Planning -----------------------------------------------------------------------------------------------------------

-- One next grid, mended as by fill_holes, with the cell that the runner is bumped to and its safest route from there.
---@param chances Cells
---@param boldness number the higher, the nearer the draw is to the likeliest grid
---@return { steps: Cells, start: integer, route: integer[] }
local function imagine(chances, boldness)
  local grid = each_cell(function(cell) return chances[cell] > 0.5 + (math.random() - 0.5) / boldness and 1 or 0 end)
  local mending = search(each_cell(function(cell) return 1 + grid[cell] * (EXIT + 1) end))
  for _, cell in ipairs((descend(mending, 0))) do grid[cell] = 0 end

  local steps, start, nearest = steps_to_exit(grid), position(), math.huge
  for cell = 0, steps[start] and -1 or EXIT - 1 do
    local remoteness = steps[cell] and apart(cell, position()) * (EXIT + 1) + steps[cell]
    if remoteness and remoteness < nearest then start, nearest = cell, remoteness end
  end
  local risks = each_cell(function(cell) return steps[cell] and 1 + math.floor(100 * chances[cell]) end)
  return { steps = steps, start = start, route = select(2, descend(search(risks), start)) }
end

---@type fun(route: integer[], world: { steps: Cells, start: integer }): number
local function merit(route, world)
  local cell = world.start
  for index = 1, math.min(#route, stride()) do
    local other = SIDES[cell][route[index]]
    if not world.steps[other] then break end
    if other == EXIT then return 3 end
    cell = other
  end
  return 1 / (1 + world.steps[cell])
end

---@type fun(chances: Cells, draws: integer): integer[]
local function plan(chances, draws)
  local worlds, best, highest = {}, {}, 0
  repeat
    local before = fuel_left()
    worlds[#worlds + 1] = imagine(chances, #worlds == 0 and math.huge or 1.2)
  until #worlds == draws or fuel_left() < 2 * (before - fuel_left())
  for _, candidate in ipairs(worlds) do
    local sum = 0
    for _, world in ipairs(worlds) do sum = sum + merit(candidate.route, world) end
    if sum > highest then best, highest = candidate.route, sum end
  end
  return best
end

function step()
  local grid, route = each_cell(function(cell) return is_wall(cell) and 1 or 0 end), nil
  if #theories > 0 and not walks_first() then
    doubtful = bottlenecks(grid)
    if #grids > 0 then learn(grid) end
    grids[#grids + 1] = grid
    for _, clue in ipairs(clues) do clue.classes = clue.read(clue.classes) end
    route = #grids > 1 and plan(forecast(), MOST_DRAWS)
  end
  -- With nothing to go on, or nothing to foresee, today's path is the best guess.
  for _, dir in ipairs(route or select(2, descend(steps_to_exit(grid), position()))) do route_add(dir) end
end
