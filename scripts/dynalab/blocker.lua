-- Keeper: watches the runner and shuts its shortest way, opening a detour where it must.
-- Legal in hunter, stepwise and hardcore: it needs set_wall and position.

local EXIT, LAST_DIR = cell_count() - 1, 2 * dimensions() - 1

function initiate()
  for _ = 1, cell_count() // 2 do
    if changes_left() > 0 then set_wall_on(random(cell_count())) end
  end
  fill_holes()
end

-- The neighbour that is one step nearer to the exit.
---@param cell integer
---@return integer
local function onward(cell)
  local nearer = distance(cell, EXIT) - 1
  for dir = 0, LAST_DIR do
    local other = neighbor(cell, dir)
    if other >= 0 and distance(other, EXIT) == nearer then return other end
  end
  return EXIT
end

-- Cutting the runner off would only bump it, perhaps forwards.
---@return boolean
local function all_joined()
  return exit_path_exists() and path_exists(runner_position(), EXIT)
end

-- Opens one wall, two steps from a cell, if that joins everything up again.
---@param cell integer
---@return boolean
local function open_detour(cell)
  for first = 0, LAST_DIR do
    local beside = neighbor(cell, first)
    for second = first, beside >= 0 and LAST_DIR or -1 do
      local wall = neighbor(beside, second)
      if wall >= 0 and wall ~= cell and is_wall(wall) then
        set_wall_off(wall)
        if all_joined() then return true end
        set_wall_on(wall)
      end
    end
  end
  return false
end

function transform()
  local cell = onward(runner_position())
  while cell ~= EXIT and changes_left() > 0 and fuel_left() > 0 do
    set_wall_on(cell)
    if all_joined() or changes_left() > 0 and open_detour(cell) then return end
    set_wall_off(cell)
    cell = onward(cell)
  end
end
