local a, b = ("x"):rep(10000000), ("x"):rep(10000000) local t = {[a] = 1} while t[b] do end
