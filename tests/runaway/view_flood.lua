while true do read_view() end
