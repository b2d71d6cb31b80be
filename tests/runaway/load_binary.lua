assert(load(string.dump(function() end), "x", "b"))
