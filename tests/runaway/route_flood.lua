while true do plan_explore(1) end
