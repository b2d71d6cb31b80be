string.find(("("):rep(5000000), "%b()")
