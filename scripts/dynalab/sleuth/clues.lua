-- A clue sorts the cells into classes, such as "the cell to my left is a wall" or "three neighbours are walls".
-- How often each class is a wall on the next turn is learned, so one clue covers a whole family of rules.

---@class Clue
---@field read fun(grids: Cells[], doubtful: table<integer, boolean>, last: Cells): Cells each cell's class now
---@field hunch number[] each class's chance of a wall before any evidence, if not a half
---@field weight number how likely it is beforehand, against its rivals
---@field classes Cells? what it last read

local geometry = require("geometry")
local each_cell, moved_to, shifted = geometry.each_cell, geometry.moved_to, geometry.shifted

local SIZE, AXES, EXIT = size(), dimensions(), cell_count() - 1
local LONGEST_PERIOD = 8
local COPIES, UNKNOWN = { [0] = 0.03, 0.97 }, {}

local clues = {}

-- Each cell takes after one other. Class 2 is a wall that seems to have been opened only to leave a path.
---@type fun(weight: number, source_of: fun(cell: integer): integer): Clue
function clues.motion(weight, source_of)
  local sources
  return { weight = weight, hunch = COPIES, read = function(grids, doubtful, last)
    sources = sources or each_cell(source_of)
    local grid, classes = grids[#grids], {}
    for cell = 0, EXIT do
      local source = sources[cell]
      classes[cell] = doubtful[source] and (last[source] or 0) > 0 and 2 or grid[source]
    end
    return classes
  end }
end

---@param weight number
---@param class_of fun(cell: integer, grid: Cells, grids: Cells[]): integer
---@param hunch number[]?
---@return Clue
local function feature(weight, class_of, hunch)
  return { weight = weight, hunch = hunch or UNKNOWN, read = function(grids)
    local grid, classes = grids[#grids], {}
    for cell = 0, EXIT do classes[cell] = class_of(cell, grid, grids) end
    return classes
  end }
end

-- Each cell follows itself and a count of the walls around it, on the first few axes.
---@param axes integer
---@param corners boolean whether diagonal neighbours count
---@param edge integer? what lies beyond the edge; nil wraps round
---@return Clue
local function automaton(axes, corners, edge)
  return { weight = 1, hunch = UNKNOWN, read = function(grids)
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

-- Small motions are the likelier ones.
---@type fun(most: integer, source_of: fun(cell: integer, by: integer): integer): Clue[]
function clues.motions(most, source_of)
  local list = {}
  for by = 1, most do
    for sign = -1, 1, 2 do
      list[#list + 1] = clues.motion(1 / by, function(cell) return source_of(cell, sign * by) end)
    end
  end
  return list
end

---@return Clue[]
function clues.symmetries()
  local list = { clues.motion(1, function(cell) return EXIT - cell end) }
  for a = 0, AXES - 1 do
    list[#list + 1] = clues.motion(1, function(cell) return moved_to(cell, a, ~coord(cell, a)) end)
    for b = 0, a - 1 do
      for flips = 0, 3 do -- two mirrors and two quarter turns
        list[#list + 1] = clues.motion(1, function(cell)
          return moved_to(moved_to(cell, a, coord(cell, b) ~ -(flips % 2)), b, coord(cell, a) ~ -(flips // 2))
        end)
      end
    end
  end
  return list
end

---@return Clue[]
function clues.neighbourhoods()
  local function near_me(cell, grid) return 2 * math.min(geometry.apart(cell, position()), 4) + grid[cell] end
  local list = { feature(1, near_me) }
  for _, shape in ipairs { { AXES, false }, { AXES, true }, AXES > 2 and { 2, true } or nil } do
    for edge = 0, 2 do list[#list + 1] = automaton(shape[1], shape[2], edge < 2 and edge or nil) end
  end
  for axis = 0, AXES - 1 do
    local back = each_cell(function(cell) return shifted(cell, axis, -1) end)
    local forth = each_cell(function(cell) return shifted(cell, axis, 1) end)
    list[#list + 1] = feature(1, function(cell, grid)
      return 4 * grid[back[cell]] + 2 * grid[forth[cell]] + grid[cell]
    end)
    for _, side in ipairs { back, forth } do -- a wave of changes
      list[#list + 1] = feature(1, function(cell, grid, grids)
        return 2 * (grid[side[cell]] ~ (grids[#grids - 1] or grid)[side[cell]]) + grid[cell]
      end)
    end
  end
  return list
end

---@return Clue[] repeats, Clue[] clocks
function clues.rhythms()
  local repeats, clocks = {}, { feature(0.3, function() return 0 end) }
  for period = 2, LONGEST_PERIOD do
    repeats[#repeats + 1] = feature(2 / period, function(cell, _, grids)
      local earlier = grids[#grids + 1 - period]
      return earlier and earlier[cell] or 2
    end, COPIES)
    clocks[period] = feature(1 / period, function(_, _, grids) return #grids % period == 0 and 1 or 0 end)
  end
  return repeats, clocks
end

return clues
