function step() return 2 + random(2) end
