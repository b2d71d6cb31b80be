load(function() return "--" end)
