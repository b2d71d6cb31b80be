"""`minos/TimingMaze-v0`"""

import operator
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from ._engine import flags_of, flags_of_each
from ._environment import MinosEnv
from ._vector import MinosVectorEnv

Map = str | os.PathLike[str]

# Learning libraries expect actions from 0, so waiting is not -1 as it is for a strategy.
WAIT = 4
CODES = [bytes([code]) for code in range(WAIT + 1)]


def _flags(
    *,
    maze: Map | Sequence[Map] | None = None,
    size: str | None = None,
    radius: int | None = None,
    max_frequency: int | None = None,
    closed: float | None = None,
    max_turns: int | None = None,
    periods: bool = False,
) -> list[str]:
    settings = {
        "size": size,
        "radius": radius,
        "max_frequency": max_frequency,
        "closed": closed,
        "max_turns": max_turns,
        "periods": periods,
    }
    return [*flags_of_each("mazes", maze), *flags_of(settings)]


class TimingMazeEnv(MinosEnv[int | np.integer[Any]]):
    """The walker of the Timing maze.

    The keywords `maze`, `size`, `radius`, `max_frequency`, `closed` and `max_turns` are the flags
    of `minos run`. `maze` may be a list to draw from. `periods=True` adds the notebook's periods.

    An action is 0 for left, 1 for up, 2 for right, 3 for down, or 4 to wait.
    """

    def __init__(self, *, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__("timing", _flags(**settings), render_mode)
        self.action_space = spaces.Discrete(len(CODES))
        self.max_frequency: int = self._games.description["max_frequency"]
        """L: no door's period is larger."""

    def _encode(self, action: int | np.integer[Any]) -> bytes:
        try:
            code = operator.index(action)
        except TypeError:
            code = -1
        if not 0 <= code <= WAIT:
            raise ValueError(
                f"an action is 0 (left), 1 (up), 2 (right), 3 (down) or 4 (wait), not {action!r}"
            )
        return CODES[code]


class TimingMazeVectorEnv(MinosVectorEnv):
    """Many of `TimingMazeEnv`, with the same keywords."""

    def __init__(self, num_envs: int, *, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__("timing", _flags(**settings), num_envs, render_mode)
        self._set_actions(spaces.Discrete(len(CODES)), WAIT)
        self.max_frequency: int = self._games.description["max_frequency"]
