local t = {} for i = 1, 100 do t[i] = {} for j = 1, 20 do t[i][("k"):rep(60) .. j] = j / 7 end end
while true do print(t) end
