function step() route_shortest(position(), cell_count() - 1) end
function transform() end
