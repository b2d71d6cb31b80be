local t = {} for i = 1, 20000 do t[-i] = i end for i = 1, 20000 do t[-i] = nil end
while true do print({t, t, t, t}) end
