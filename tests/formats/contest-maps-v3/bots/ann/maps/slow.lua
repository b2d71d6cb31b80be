function design() set_door(0, 0, RIGHT, 9) end
