string.find(("a"):rep(3000000), "[" .. ("b"):rep(3000000) .. "a]*c")
