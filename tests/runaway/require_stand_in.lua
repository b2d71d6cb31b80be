while true do package.loaded.io = nil require("io") end
