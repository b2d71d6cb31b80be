load("return a" .. (" and a"):rep(400000))
