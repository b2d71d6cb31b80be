local function f(n, a, b, c) if n > 0 then return 1 + f(n - 1, a, b, c) end while true do load("(") end end
f(20, _G, package, ("x"):rep(10000))
