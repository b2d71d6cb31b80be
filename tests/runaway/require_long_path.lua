package.path = ("?/?;"):rep(10000)
while true do pcall(require, "a.b.c") end
