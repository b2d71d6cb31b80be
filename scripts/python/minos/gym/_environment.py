"""What the two environments share: episodes, rewards and replays."""

import os
import warnings
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ._engine import ACT, RESET, SAVE, Engine

Action = TypeVar("Action")
Observation = dict[str, NDArray[np.integer[Any]]]

REWARD_PER_TURN = -1.0


class MinosEnv(gymnasium.Env[Observation, Action]):
    """One of Minos's games, played by a process of its own."""

    def __init__(self, game: str, settings: Mapping[str, object], render_mode: None) -> None:
        if render_mode is not None:
            raise ValueError("there is no render mode: use save_replay(), then `minos view`")
        self._engine_arguments = (game, settings, os.getcwd())
        self._engine = Engine(*self._engine_arguments)
        self._is_playing = False

    @abstractmethod
    def _encode(self, action: Action) -> bytes:
        """Checks an action, and gives its direction codes."""

    @abstractmethod
    def _decode(self, observation: bytearray) -> Observation:
        """Reads what the engine sent."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins the game that `--seed` would. Without a seed, one is drawn from `np_random`."""
        if options:
            raise ValueError(f"reset() has no options, but was given {list(options)}")
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        self._is_playing = False
        if not self._engine.is_running:
            self._engine = Engine(*self._engine_arguments)
        result, observation = self._engine.request(RESET, str(seed).encode())
        if result:
            raise RuntimeError(_describe_keeper_fault(result["fault"]))
        self._is_playing = True
        return self._decode(observation), {}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays a turn. The info is empty until the last, when it holds the result."""
        if not (self._is_playing and self._engine.is_running):
            raise ResetNeeded("no episode is being played: call reset() first")
        result, observation = self._engine.request(ACT, self._encode(action))
        self._is_playing = not result
        truncated = result.get("outcome") == "turn-limit"
        terminated = bool(result) and not truncated
        if fault := result.pop("fault", None):
            # The runner has won, but not by anything that it should learn.
            warnings.warn(_describe_keeper_fault(fault), RuntimeWarning, stacklevel=2)
        return self._decode(observation), REWARD_PER_TURN, terminated, truncated, result

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the latest episode for `minos view` and `minos verify`.

        An episode that is not over ends here, and is recorded as given up.
        """
        if not self._engine.is_running:
            raise ResetNeeded("the environment has been closed, and its episode is gone")
        request = str(Path(path).absolute()).encode()
        self._is_playing = False
        note = self._engine.request(SAVE, request).note
        if "error" in note:
            raise OSError(f"cannot save the replay: {note['error']}")

    def close(self) -> None:
        self._engine.close()


def observation_space_of(parts: Mapping[str, gymnasium.spaces.Box]) -> gymnasium.Space[Observation]:
    """Gymnasium types a `Dict` as if it held spaces, not their values."""
    return cast(gymnasium.Space[Observation], gymnasium.spaces.Dict(dict(parts)))


def turn_space(max_turns: int) -> gymnasium.spaces.Box:
    """The last observation is of the turn that would have come next."""
    return gymnasium.spaces.Box(1, max_turns + 1, (1,), np.int32)


def _describe_keeper_fault(fault: Mapping[str, Any]) -> str:
    when = f"on turn {fault['turn']}" if fault["turn"] else "before the game"
    place = ":".join(str(fault[key]) for key in ("file", "line") if fault.get(key))
    hint = f"; {fault['hint']}" if fault.get("hint") else ""
    return f"the keeper faulted {when}: {place}: {fault['message']}{hint}"
