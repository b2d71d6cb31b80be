"""`minos/Dynalab-v0`"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._engine import flags_of, flags_of_each
from ._environment import MinosEnv
from ._games import Games
from ._vector import MinosVectorEnv

Route = NDArray[np.integer[Any]] | Sequence[int]
Keeper = str | os.PathLike[str]


def _flags(
    *,
    keeper: Keeper | Sequence[Keeper] = "rows",
    params: Mapping[str, object] | None = None,
    **settings: object,
) -> list[str]:
    return [*flags_of_each("keeper", keeper), *flags_of({"param": params, **settings})]


def _routes(games: Games) -> tuple[spaces.MultiDiscrete, int]:
    """The space of actions, and the code that is no step."""
    no_step = 2 * games.description["dimensions"]
    return spaces.MultiDiscrete(np.full(games.description["action_bytes"], no_step + 1)), no_step


class DynalabEnv(MinosEnv[Route]):
    """Dynalab's runner, in the labyrinth of `keeper`: a built-in, a file, a folder or a list.

    `settings` are `minos duel`'s flags for the rules and the keeper's budgets, such as
    `preset="deduction"` or `step_fuel="2M"`. `params` are the keeper's `--param` values.

    An action is a route of direction codes. The code after the last direction, 4 in two
    dimensions, is no step, and pads a route to the action's length. A shorter list will do too.
    """

    def __init__(self, *, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__("dynalab", _flags(**settings), render_mode)
        self.action_space, self._no_step = _routes(self._games)
        self._stride: int = self._games.description["action_bytes"]

    def _encode(self, action: Route) -> bytes:
        try:
            route = np.asarray(action)
        except ValueError:
            raise self._refusal_of(action) from None
        if route.shape == (0,):
            return bytes([self._no_step])
        is_list = route.ndim == 1 and route.dtype.kind in "iu" and len(route) <= self._stride
        if not (is_list and 0 <= route.min() <= route.max() <= self._no_step):
            raise self._refusal_of(action)
        return route.astype(np.uint8).tobytes()

    def _refusal_of(self, action: object) -> ValueError:
        return ValueError(
            f"an action is a list of at most {self._stride} whole numbers, each a direction "
            f"from 0 to {self._no_step - 1} or {self._no_step} for no step, not {action!r}"
        )


class DynalabVectorEnv(MinosVectorEnv):
    """Many of `DynalabEnv`, with the same keywords. Each game's keeper has a process of its own."""

    def __init__(self, num_envs: int, *, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__("dynalab", _flags(**settings), num_envs, render_mode)
        self._set_actions(*_routes(self._games))
