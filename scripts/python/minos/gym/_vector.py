"""Many games in one process, which `gymnasium.make_vec` gives."""

import os
from collections.abc import Sequence
from typing import Any, NoReturn

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _pictures
from ._engine import Launch
from ._games import REWARD_PER_TURN, Games, Observation, is_truncated, next_seed

Array = NDArray[Any]


class MinosVectorEnv(VectorEnv[Observation, Array, Array]):
    """Steps all its games in one exchange. Its episodes are those of as many single environments.

    A game that has ended begins anew on the next step, which ignores its action.
    """

    metadata = {**_pictures.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, game: str, flags: list[str], num_envs: int, render_mode: str | None) -> None:
        _pictures.check_render_mode(render_mode)
        self.render_mode = render_mode
        self.num_envs = num_envs
        self._games = Games(Launch(game, flags, os.getcwd(), num_envs), is_vector=True)
        self.single_observation_space = self._games.observation_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._seen: Observation | None = None
        self._ended: set[int] = set()

    def _set_actions(self, space: gymnasium.Space[Any], highest_code: int) -> None:
        self.single_action_space = space
        self.action_space = batch_space(space, self.num_envs)
        self._highest_code = highest_code

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Game i gets `seed + i`, or `seed[i]`. The option `reset_mask` picks some of the games."""
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", [True] * self.num_envs))
        if options:
            raise ValueError(f"reset() has only the option reset_mask, not {list(options)}")
        if not isinstance(seed, Sequence):
            seed = [None if seed is None else seed + number for number in range(self.num_envs)]
        if len(seed) != self.num_envs or mask.shape != (self.num_envs,):
            raise ValueError(f"a list of seeds or a reset_mask needs {self.num_envs} values")
        if not mask.all():
            self._check_is_playing()
        seeds = {}
        for number in map(int, np.flatnonzero(mask)):
            if (given := seed[number]) is not None:
                self._generators[number], _ = seeding.np_random(given)
            seeds[number] = next_seed(self._generators[number]) if given is None else given
        self._seen = None
        self._seen, _ = self._games.play(seeds)
        self._ended -= seeds.keys()
        return self._seen, {}

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        self._check_is_playing()
        codes = self._encode(actions)
        seeds = {number: next_seed(self._generators[number]) for number in self._ended}
        self._seen = None
        self._seen, results = self._games.play(seeds, codes)
        self._ended = set(results)

        rewards = np.full(self.num_envs, REWARD_PER_TURN)
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        infos: dict[str, Any] = {}
        for number in seeds:
            rewards[number] = 0
        for number, result in results.items():
            (truncated if is_truncated(result) else terminated)[number] = True
            infos = self._add_info(infos, result, number)
        return self._seen, rewards, terminated, truncated, infos

    def _check_is_playing(self) -> Observation:
        if self._seen is None or not self._games.engine.is_running:
            raise ResetNeeded("no episodes are being played: call reset() first")
        return self._seen

    def _encode(self, actions: Array) -> bytes:
        codes = np.asarray(actions)
        is_array = codes.shape == self.action_space.shape and codes.dtype.kind in "iu"
        if not (is_array and 0 <= codes.min() <= codes.max() <= self._highest_code):
            raise ValueError(
                f"the actions must be whole numbers from 0 to {self._highest_code}, "
                f"in the shape {self.action_space.shape}, not {actions!r}"
            )
        return codes.astype(np.uint8).tobytes()

    def render(self) -> Any:
        """A picture for each game, if the render mode is "rgb_array"."""
        parts = self._check_is_playing().items()
        each = ({name: part[number] for name, part in parts} for number in range(self.num_envs))
        return tuple(map(_pictures.draw, each)) if self.render_mode else None

    def save_replay(self, number: int, path: str | os.PathLike[str]) -> None:
        """Writes one game's latest episode. One that is not over ends here, as given up."""
        if not 0 <= number < self.num_envs:
            raise IndexError(f"the games are numbered from 0 to {self.num_envs - 1}")
        self._games.save_replay(number, path)
        self._ended.add(number)

    def close_extras(self, **kwargs: Any) -> None:
        self._games.engine.close()

    def __getstate__(self) -> NoReturn:
        raise TypeError("a vector environment cannot be copied; copy single ones")
