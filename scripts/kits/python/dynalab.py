"""A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.

The two run as separate instances. This one is legal in every preset but hardcore, which has no
helpers. It is written for `deduction`, where a runner that misses the exit goes back to the start.
"""

from minos_dynalab import *

last = cell_count() - 1


def step() -> None:
    """Runner: commits a route. The walls move before it is walked, so predict them to win."""
    # This trusts today's walls. past_wall, predict_wall and route_predicted can do better.
    route_shortest(position(), last)


def initiate() -> None:
    """Keeper: builds the first grid. fill_holes opens a path if none is left."""
    for _ in range(cell_count() // 3):
        if changes_left() > 0:
            set_wall_on(random(cell_count()))
    fill_holes()


def transform() -> None:
    """Keeper: moves the walls. Each cell copies the one before it, while changes are left."""
    for cell in range(1, last):
        before = (cell + last - 3) % (last - 1) + 1
        if changes_left() > 2 and was_wall(cell) != was_wall(before):
            switch_wall(cell)
    fill_holes()
