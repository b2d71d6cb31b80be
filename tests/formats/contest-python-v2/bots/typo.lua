function step()
  return WAIT
end
local x, [[a block that
only its owner should see]] = 1
