"""One or many games in an engine. The single and the vector environments are both made of this."""

import math
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ._engine import Engine, Launch

Observation = dict[str, NDArray[np.integer[Any]]]
Result = dict[str, Any]

REWARD_PER_TURN = -1.0


class Games:
    def __init__(self, launch: Launch, *, is_vector: bool) -> None:
        self.launch = launch
        self.engine = Engine(launch)
        self.description = self.engine.description

        boxes: dict[str, gymnasium.Space[Any]] = {}
        self._layout: list[tuple[str, tuple[int, ...], np.dtype[Any], int]] = []
        offset = 0
        for part in self.description["parts"]:
            name, shape, dtype = part["name"], tuple(part["shape"]), np.dtype(part["dtype"])
            boxes[name] = gymnasium.spaces.Box(part["low"], part["high"], shape, dtype.type)
            self._layout.append(
                (name, (launch.num_envs, *shape) if is_vector else shape, dtype, offset)
            )
            offset += launch.num_envs * math.prod(shape) * dtype.itemsize
        # Gymnasium types a `Dict` as if it held spaces, not their values.
        self.observation_space = cast(gymnasium.Space[Observation], gymnasium.spaces.Dict(boxes))

    def play(
        self, seeds: Mapping[int, int] | None, actions: bytes = b""
    ) -> tuple[Observation, dict[int, Result]]:
        """Begins the games that are given a seed, and steps the others.

        Gives the results of those that have just ended, by their numbers.
        """
        request = None
        if seeds:
            if not self.engine.is_running:
                self.engine = Engine(self.launch)
            request = {"seeds": {number: str(seed) for number, seed in seeds.items()}}
        note, buffer = self.engine.request(request, actions)
        seen: Observation = {
            name: np.ndarray(shape, dtype, buffer, offset)
            for name, shape, dtype, offset in self._layout
        }
        return seen, _results_in(note) if note else {}

    def save_replay(self, number: int, path: str | os.PathLike[str]) -> None:
        if not self.engine.is_running:
            raise ResetNeeded("the environment has been closed, and its episode is gone")
        note, _ = self.engine.request({"save": [number, str(Path(path).absolute())]})
        if "error" in note:
            raise OSError(f"cannot save the replay: {note['error']}")


def next_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


def is_truncated(result: Result) -> bool:
    return bool(result["outcome"] == "turn-limit")


def _results_in(note: dict[str, Any]) -> dict[int, Result]:
    if "error" in note:
        raise RuntimeError(note["error"])
    for result in note.values():
        fault = result.pop("fault", None)
        if fault and not fault["turn"]:
            raise RuntimeError(_describe_keeper_fault(fault))
        if fault:
            # The runner has won, but not by anything that it should learn.
            warnings.warn(_describe_keeper_fault(fault), RuntimeWarning, stacklevel=4)
    return {int(number): result for number, result in note.items()}


def _describe_keeper_fault(fault: Mapping[str, Any]) -> str:
    when = f"on turn {fault['turn']}" if fault["turn"] else "before the game"
    place = ":".join(str(fault[key]) for key in ("file", "line") if fault.get(key))
    hint = f"; {fault['hint']}" if fault.get("hint") else ""
    return f"the keeper faulted {when}: {place}: {fault['message']}{hint}"
