"""A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.

The two run as separate instances. This runner calls no helper, and finds its own way.
It is written for `deduction`, where a runner that misses the exit goes back to the start.
"""

from minos_dynalab import *

last = cell_count() - 1


def opposite(direction: int) -> int:
    return (direction + 2) % 4 if direction < 4 else direction ^ 1


def ways_to_exit() -> dict[int, int]:
    """For each cell that leads to the exit, the direction to take. It searches breadth first."""
    onward: dict[int, int] = {}
    queue = [last]
    for cell in queue:
        for direction in range(2 * dimensions()):
            other = neighbor(cell, direction)
            if other >= 0 and other != last and other not in onward and not is_wall(other):
                onward[other] = opposite(direction)
                queue.append(other)
    return onward


def step() -> None:
    """Runner: commits a route. The walls move before it is walked, so predict them to win."""
    # This trusts today's walls. A runner that remembers earlier grids can do better.
    onward = ways_to_exit()
    cell = position()
    while cell in onward:
        route_add(onward[cell])
        cell = neighbor(cell, onward[cell])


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
