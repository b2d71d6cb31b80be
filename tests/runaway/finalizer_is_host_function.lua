keep = {} for i = 1, 1000 do keep[i] = setmetatable({}, {__gc = print}) end
