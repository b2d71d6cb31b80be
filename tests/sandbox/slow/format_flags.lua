-- run FILE --max-turns 100
local format = "%" .. ("-"):rep(8000000) .. "d"
function step()
  for _ = 1, 2000 do pcall(string.format, format, 1) end
  return WAIT
end
