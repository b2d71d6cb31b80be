"""What the tests share."""

import json
import shlex
import subprocess
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from minos.gym import MinosEnv, Observation

TIMING, DYNALAB = "minos/TimingMaze-v0", "minos/Dynalab-v0"
MINOS = Path(sysconfig.get_path("scripts")) / "minos"
REPOSITORY = Path(__file__).parents[2]

Env = MinosEnv[Any]
Make = Callable[..., Env]


def run_minos(arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([MINOS, *shlex.split(arguments)], capture_output=True, text=True)


def minos_json(arguments: str) -> Any:
    return json.loads(run_minos(f"{arguments} --json").stdout)


def printed_numbers(log: str) -> list[list[int]]:
    """The numbers that a strategy printed, a list for each line."""
    lines = (line for line in log.splitlines() if line.startswith("["))
    return [[int(word) for word in line.partition("]")[2].split()] for line in lines]


def play(env: Env, seed: int | None, actions: Iterable[Any]) -> tuple[list[Observation], Any]:
    """Gives every observation, and the result if the episode ended before the actions did."""
    observations = [env.reset(seed=seed)[0]]
    result: dict[str, Any] = {}
    for action in actions:
        observation, reward, terminated, truncated, result = env.step(action)
        observations.append(observation)
        assert observation in env.observation_space
        assert reward == -1
        assert truncated == (result.get("outcome") == "turn-limit")
        assert terminated + truncated == bool(result)
        if result:
            break
    return observations, result


def random_actions(env: Env, count: int) -> list[Any]:
    env.action_space.seed(1)
    return [env.action_space.sample() for _ in range(count)]
