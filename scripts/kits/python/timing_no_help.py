"""A Timing maze walker that calls no helper.

It roams until it has seen the target, then heads for it, searching depth first with its own feet.
A better one plans over the doors that door(dx, dy, dir) shows.
"""

from minos_timing import *

Place = tuple[int, int]
STEPS = {LEFT: (-1, 0), UP: (0, -1), RIGHT: (1, 0), DOWN: (0, 1)}

# Top-level variables last for the whole game. Places here are offsets from the start.
goal = (0, 0)
has_seen_target = False
# For each cell visited on the way to this goal, the direction that leads back.
way_back: dict[Place, int] = {}
# The sides of this cell whose doors have been seen open: our own, and the neighbours'.
our_open_sides: set[int] = set()
their_open_sides: set[int] = set()
waited = 0


def opposite(side: int) -> int:
    return (side + 2) % 4


def is_goal_spent(dx: int, dy: int) -> bool:
    """Whether a goal at this offset is near, or lies beyond the perimeter."""
    distance = abs(dx) + abs(dy)
    reach = radius() // 2
    if distance <= reach:
        return True
    return door(dx * reach // distance, dy * reach // distance, LEFT) == UNSEEN


def choose_goal(x: int, y: int) -> Place:
    if target_visible():
        return x + target_dx(), y + target_dy()
    width, height = maze_width(), maze_height()
    return x + random(2 * width) - width, y + random(2 * height) - height


def best_side(x: int, y: int) -> int:
    """The crossing into a new cell that points most towards the goal, or else the way back."""
    gains = {}
    for side, (dx, dy) in STEPS.items():
        if door(0, 0, side) == OPEN:
            our_open_sides.add(side)
        if door(dx, dy, opposite(side)) == OPEN:
            their_open_sides.add(side)
        # A door that stays closed for L turns never opens.
        may_open = side in our_open_sides & their_open_sides or waited + 1 < max_frequency()
        if may_open and (x + dx, y + dy) not in way_back:
            gains[side] = dx * (goal[0] - x) + dy * (goal[1] - y)
    return max(gains, key=lambda side: gains[side], default=way_back[x, y])


def step() -> int:
    """Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT."""
    global goal, has_seen_target, way_back, waited

    x, y = -start_dx(), -start_dy()
    if not has_seen_target and (target_visible() or is_goal_spent(goal[0] - x, goal[1] - y)):
        has_seen_target = target_visible()
        goal = choose_goal(x, y)
        way_back = {(x, y): WAIT}
    draw_mark(goal[0] - x, goal[1] - y, 1)  # The viewer shows this.

    side = best_side(x, y)
    if side == WAIT or not can_move(side):
        waited += 1
        return WAIT
    dx, dy = STEPS[side]
    way_back.setdefault((x + dx, y + dy), opposite(side))
    our_open_sides.clear()
    their_open_sides.clear()
    waited = 0
    return side
