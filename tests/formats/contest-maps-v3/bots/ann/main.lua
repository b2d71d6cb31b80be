function step() return random(4) end
