"""What the two single environments share: episodes, rewards, copies and replays."""

import os
from abc import abstractmethod
from typing import Any, TypeVar

import gymnasium
from gymnasium.error import ResetNeeded

from . import _pictures
from ._engine import Launch
from ._games import REWARD_PER_TURN, Games, Observation, is_truncated, next_seed

Action = TypeVar("Action")


class MinosEnv(gymnasium.Env[Observation, Action]):
    """One of Minos's games, played by a process of its own.

    A copy or a pickle of it has another process, which plays the episode so far again.
    """

    metadata = _pictures.METADATA

    def __init__(self, game: str, flags: list[str], render_mode: str | None) -> None:
        _pictures.check_render_mode(render_mode)
        self.render_mode = render_mode
        self._games = Games(Launch(game, flags, os.getcwd(), 1), is_vector=False)
        self.observation_space = self._games.observation_space
        self._is_playing = False
        self._seen: Observation | None = None
        self._episode_seed: int | None = None
        self._actions: list[bytes] = []

    @abstractmethod
    def _encode(self, action: Action) -> bytes:
        """Checks an action, and gives its direction codes."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins the game that `--seed` would. Without a seed, one is drawn from `np_random`."""
        if options:
            raise ValueError(f"reset() has no options, but was given {list(options)}")
        super().reset(seed=seed)
        seed = next_seed(self.np_random) if seed is None else seed
        self._is_playing, self._episode_seed, self._actions = False, None, []
        self._seen, _ = self._games.play({0: seed})
        self._is_playing, self._episode_seed = True, seed
        return self._seen, {}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays a turn. The info is empty until the last, when it holds the result."""
        if not (self._is_playing and self._games.engine.is_running):
            raise ResetNeeded("no episode is being played: call reset() first")
        codes = self._encode(action)
        self._seen, results = self._games.play(None, codes)
        self._actions.append(codes)
        if not results:
            return self._seen, REWARD_PER_TURN, False, False, {}
        self._is_playing = False
        truncated = is_truncated(results[0])
        return self._seen, REWARD_PER_TURN, not truncated, truncated, results[0]

    def render(self) -> Any:
        """A picture of the latest observation, if the render mode is "rgb_array"."""
        if self._seen is None:
            raise ResetNeeded("there is nothing to see: call reset() first")
        return _pictures.draw(self._seen) if self.render_mode else None

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the latest episode for `minos view` and `minos verify`.

        An episode that is not over ends here, and is recorded as given up.
        """
        self._games.save_replay(0, path)
        self._is_playing = False

    def close(self) -> None:
        self._games.engine.close()

    def __getstate__(self) -> dict[str, Any]:
        games = self._games
        has_episode = self._episode_seed is not None and games.engine.is_running
        if has_episode and not games.description["repeats"]:
            raise TypeError("this episode cannot be copied, since a Python keeper may not repeat")
        state = {**self.__dict__, "_games": (games.launch, games.description)}
        state["_actions"] = list(self._actions)
        return state if has_episode else {**state, "_episode_seed": None, "_is_playing": False}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        launch, description = state["_games"]
        self._games = Games(launch, is_vector=False)
        if self._episode_seed is None:
            return
        if self._games.description != description:
            self.close()
            raise ValueError("this episode cannot be copied, since its map or keeper has changed")
        self._games.play({0: self._episode_seed})
        for codes in self._actions:
            self._games.play(None, codes)
