"""The course's module of this name, for a player that is run without it."""

import sys

WAIT = -1
LEFT = 0
UP = 1
RIGHT = 2
DOWN = 3

CLOSED = 1
OPEN = 2
BOUNDARY = 3

# The course's mazes are square.
map_dim: int = max(sys.modules["minos"].maze_width(), sys.modules["minos"].maze_height())

# Settings of the course's simulator, which a player may read though they decide nothing here.
CLOSED_PROB = 0.05
CELL_SIZE = 8
timeout = 12_000
