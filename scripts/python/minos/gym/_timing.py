"""`minos/TimingMaze-v0`"""

import operator
import os
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle

from ._environment import MinosEnv, Observation, observation_space_of, turn_space

DIRECTION_COUNT = 4
# Learning libraries expect actions from 0, so waiting is not -1 as it is for a strategy.
WAIT = 4
BOUNDARY = 3
NUMBER_COUNT = 6


class TimingMazeEnv(MinosEnv[int | np.integer[Any]], EzPickle):
    """The walker of the Timing maze. The keywords and their defaults are `minos run`'s flags.

    An action is 0 for left, 1 for up, 2 for right, 3 for down, or 4 to wait.
    """

    def __init__(
        self,
        *,
        maze: str | os.PathLike[str] | None = None,
        size: str | None = None,
        radius: int | None = None,
        max_frequency: int | None = None,
        closed: float | None = None,
        max_turns: int | None = None,
        render_mode: None = None,
    ) -> None:
        settings = {
            "maze": maze,
            "size": size,
            "radius": radius,
            "max_frequency": max_frequency,
            "closed": closed,
            "max_turns": max_turns,
        }
        EzPickle.__init__(self, **settings)
        MinosEnv.__init__(self, "timing", settings, render_mode)
        game = self._engine.description
        self.max_frequency: int = game["max_frequency"]
        """L: no door's period is larger."""

        side = 2 * game["reach"] + 1
        self._doors_shape = (side, side, DIRECTION_COUNT)
        farthest = max(game["width"], game["height"]) - 1
        self.action_space = spaces.Discrete(DIRECTION_COUNT + 1)
        parts: dict[str, spaces.Box] = {
            "doors": spaces.Box(0, BOUNDARY, self._doors_shape, np.uint8),
            "start": spaces.Box(-farthest, farthest, (2,), np.int32),
            "target": spaces.Box(-game["reach"], game["reach"], (2,), np.int32),
            "target_visible": spaces.Box(0, 1, (1,), np.int32),
            "turn": turn_space(game["max_turns"]),
        }
        self.observation_space = observation_space_of(parts)

    def _encode(self, action: int | np.integer[Any]) -> bytes:
        try:
            code = operator.index(action)
        except TypeError:
            code = -1
        if not 0 <= code <= WAIT:
            raise ValueError(
                f"an action is 0 (left), 1 (up), 2 (right), 3 (down) or 4 (wait), not {action!r}"
            )
        return b"" if code == WAIT else bytes([code])

    def _decode(self, observation: bytearray) -> Observation:
        numbers = np.frombuffer(observation, np.int32, NUMBER_COUNT)
        doors = np.frombuffer(observation, np.uint8, offset=numbers.nbytes)
        return {
            "doors": doors.reshape(self._doors_shape),
            "start": numbers[4:6],
            "target": numbers[2:4],
            "target_visible": numbers[1:2],
            "turn": numbers[0:1],
        }
