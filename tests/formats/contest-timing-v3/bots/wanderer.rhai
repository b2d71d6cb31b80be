fn step() { random(4) }
