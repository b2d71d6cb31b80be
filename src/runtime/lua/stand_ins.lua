-- The little of `io` and `debug` that libraries touch as they load. Called with the name of one of the two.

if ... == "debug" then
  return { traceback = function(message) return message or "" end }
end

local methods = {}
local stream = setmetatable({}, { __index = methods })

---@param ... string|number
function methods:write(...)
  print((table.concat({ ... }):gsub("\n$", "")))
  return self
end

function methods:flush() return self end

return {
  stdout = stream,
  stderr = stream,
  write = function(...) return stream:write(...) end,
  type = function(value) return value == stream and "file" or nil end,
  open = function() return nil, "a strategy cannot open files; read_data(path) reads its own" end,
}
