-- Runs in every instance before the script: the parts of Lua's library that must go through the host.
-- luacheck: globals math require dofile loadfile warn

---@type fun(): integer, fun(name: string): function
local draw_seed, load_module = ...
local random, randomseed, error, type = math.random, math.randomseed, error, type
local seeded, modules = false, {}

dofile, loadfile, warn = nil, nil, nil

-- Every call draws from the host, which faults if the role may not; only the first uses what it drew.
function math.random(...)
  local seed = draw_seed()
  if not seeded then
    seeded = true
    randomseed(seed)
  end
  return random(...)
end

---@param seed? number
function math.randomseed(seed, ...)
  seeded = true
  return randomseed(seed or draw_seed(), ...)
end

---@param name string
function require(name)
  if type(name) ~= "string" then error("require needs a module's name", 2) end
  if modules[name] == nil then
    local module = load_module(name)(name)
    modules[name] = module == nil or module
  end
  return modules[name]
end
