while true do local _ = 1e300 / 3 .. "" end
