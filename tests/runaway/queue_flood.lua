while true do queue_push(0, 1, 1) end
