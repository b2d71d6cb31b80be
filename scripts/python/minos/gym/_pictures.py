"""Pictures of what the agent sees, for `render_mode="rgb_array"`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._games import Observation

Picture = NDArray[np.uint8]

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 8}
PICTURE_PIXELS = 400
LEAST_CELL_PIXELS = 4

UNSEEN, FLOOR, WALL = (38, 42, 51), (244, 241, 234), (62, 68, 82)
PLAYER, GOAL, START = (37, 99, 235), (220, 38, 38), (163, 191, 250)
DOOR_COLOURS = np.array([UNSEEN, WALL, (134, 219, 160), (0, 0, 0)], np.uint8)


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError('the only render mode is "rgb_array"; for more, use save_replay()')


def draw(seen: Observation) -> Picture:
    return _draw_doors(seen) if "doors" in seen else _draw_walls(seen)


def _enlarged(cells: NDArray[Any]) -> Picture:
    """Makes each cell a square of pixels, indexed [y, row, x, column]."""
    # Video encoders need even sides.
    pixels = max(LEAST_CELL_PIXELS, PICTURE_PIXELS // max(cells.shape[:2]) // 2 * 2)
    return cells[:, None, :, None].repeat(pixels, 1).repeat(pixels, 3).astype(np.uint8)


def _flattened(squares: Picture) -> Picture:
    return squares.reshape(squares.shape[0] * squares.shape[1], -1, 3)


def _draw_doors(seen: Observation) -> Picture:
    doors = seen["doors"]
    reach = len(doors) // 2
    cells = np.where(doors.any(axis=2, keepdims=True), FLOOR, UNSEEN)
    marks = [(seen["start"], START), (seen["target"], GOAL), (np.zeros(2, int), PLAYER)]
    for (dx, dy), colour in marks:
        if max(abs(dx), abs(dy)) <= reach:
            cells[reach + dy, reach + dx] = colour
    squares = _enlarged(cells)
    edge = max(1, squares.shape[1] // 9)
    left, up, right, down = (DOOR_COLOURS[doors[:, None, :, None, side]] for side in range(4))
    squares[:, :, :, :edge], squares[:, :, :, -edge:] = left, right
    squares[:, :edge], squares[:, -edge:] = up, down
    return _flattened(squares)


def _draw_walls(seen: Observation) -> Picture:
    """A grid of three or more dimensions is drawn as its slices, side by side."""
    cells = np.where(seen["walls"][..., None], WALL, FLOOR)
    cells[(-1,) * seen["walls"].ndim] = GOAL
    cells[tuple(seen["position"][::-1])] = PLAYER
    size = len(cells)
    gap = np.full((size, 1, 3), UNSEEN)
    columns = [part for each in cells.reshape(-1, size, size, 3) for part in (gap, each)]
    return _flattened(_enlarged(np.concatenate(columns[1:], axis=1)))
