"""`minos/Dynalab-v0`"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from ._environment import MinosEnv, Observation, observation_space_of, turn_space

Route = NDArray[np.integer[Any]] | Sequence[int]

NUMBER_COUNT = 2


class DynalabEnv(MinosEnv[Route], EzPickle):
    """Dynalab's runner, in the labyrinth of `keeper`: a built-in, a file or a folder.

    `settings` are `minos duel`'s flags for the rules and the keeper's budgets, such as
    `preset="deduction"` or `step_fuel="2M"`. `params` are the keeper's `--param` values.

    An action is a route of direction codes. The code after the last direction, 4 in two
    dimensions, is no step, and pads a route to the action's length. A shorter list will do too.
    """

    def __init__(
        self,
        *,
        keeper: str | os.PathLike[str] = "rows",
        params: Mapping[str, object] | None = None,
        render_mode: None = None,
        **settings: object,
    ) -> None:
        EzPickle.__init__(self, keeper=keeper, params=params, **settings)
        flags = {"keeper": keeper, "param": params, **settings}
        MinosEnv.__init__(self, "dynalab", flags, render_mode)
        game = self._engine.description
        size, dimensions = game["size"], game["dimensions"]
        self._grid_shape = (size,) * dimensions
        self._stride: int = game["stride"]
        self._no_step: int = 2 * dimensions
        self._shows_turn: bool = game["runner_memory"]

        self.action_space = spaces.MultiDiscrete(np.full(self._stride, self._no_step + 1))
        parts: dict[str, spaces.Box] = {
            "position": spaces.Box(0, size - 1, (dimensions,), np.int32),
            "walls": spaces.Box(0, 1, self._grid_shape, np.uint8),
        }
        if self._shows_turn:
            parts["turn"] = turn_space(game["max_turns"])
        self.observation_space = observation_space_of(parts)

    def _encode(self, action: Route) -> bytes:
        try:
            route = np.asarray(action)
        except ValueError:
            raise self._refusal_of(action) from None
        if route.shape == (0,):
            return b""
        is_list = route.ndim == 1 and route.dtype.kind in "iu" and len(route) <= self._stride
        if not (is_list and 0 <= route.min() <= route.max() <= self._no_step):
            raise self._refusal_of(action)
        return route.astype(np.uint8).tobytes()

    def _refusal_of(self, action: object) -> ValueError:
        return ValueError(
            f"an action is a list of at most {self._stride} whole numbers, each a direction "
            f"from 0 to {self._no_step - 1} or {self._no_step} for no step, not {action!r}"
        )

    def _decode(self, observation: bytearray) -> Observation:
        numbers = np.frombuffer(observation, np.int32, NUMBER_COUNT)
        walls = np.frombuffer(observation, np.uint8, offset=numbers.nbytes)
        place = np.unravel_index(numbers[1], self._grid_shape, order="F")
        seen: Observation = {
            "position": np.array(place, np.int32),
            "walls": walls.reshape(self._grid_shape),
        }
        if self._shows_turn:
            seen["turn"] = numbers[0:1]
        return seen
