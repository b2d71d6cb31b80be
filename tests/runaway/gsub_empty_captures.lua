while true do (""):rep(1):gsub("", ("%0"):rep(1000000)) end
