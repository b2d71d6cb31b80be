table.concat(setmetatable({}, {__index = string.sub}), "", 1, 1 << 60)
