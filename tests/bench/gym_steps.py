"""How many steps a second the Gymnasium environments take: `python tests/bench/gym_steps.py`.

It needs Unix, and the wheel with its extra `gym`. The limit on a step is one exchange over a pair
of pipes, so each figure is also given over that exchange with `cat`, measured in the same round.
Time is the CPU time of both processes, and includes resets.
"""

import os
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import gymnasium

import minos.gym  # noqa: F401

STEPS = 20_000
ROUNDS = 5
CASES: list[tuple[str, dict[str, Any]]] = [
    ("minos/TimingMaze-v0", {"radius": 5}),
    ("minos/TimingMaze-v0", {"radius": 20}),
    ("minos/Dynalab-v0", {"keeper": "switch", "preset": "deduction"}),
    ("minos/Dynalab-v0", {"keeper": "rows", "preset": "deduction"}),
]


class Seconds(NamedTuple):
    cpu: float
    wall: float


def cpu_seconds() -> float:
    """A child's time is counted once it has ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(work: Callable[[], None]) -> Seconds:
    cpu, wall = cpu_seconds(), time.perf_counter()
    work()
    return Seconds(cpu_seconds() - cpu, time.perf_counter() - wall)


def exchange_with_cat() -> None:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cat:
        assert cat.stdin is not None
        assert cat.stdout is not None
        for _ in range(STEPS):
            os.write(cat.stdin.fileno(), b"a")
            os.read(cat.stdout.fileno(), 1)


def play(name: str, settings: dict[str, Any], actions: list[Any]) -> None:
    with gymnasium.make(name, **settings) as env:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()


def main() -> None:
    print(f"Medians of {ROUNDS} rounds of {STEPS:,} random steps; the target at radius 5 is 10,000")
    for name, settings in CASES:
        with gymnasium.make(name, **settings) as env:
            env.action_space.seed(0)
            actions = [env.action_space.sample() for _ in range(STEPS)]
        work = partial(play, name, settings, actions)
        rounds = [(timed(work), timed(exchange_with_cat)) for _ in range(ROUNDS)]
        by_cpu = STEPS / median(game.cpu for game, _ in rounds)
        by_wall = STEPS / median(game.wall for game, _ in rounds)
        ratio = median(game.cpu / bare.cpu for game, bare in rounds)
        print(f"{name} {settings}")
        print(f"  {by_cpu:,.0f} a second ({by_wall:,.0f} by the wall clock); {ratio:.1f} exchanges")


if __name__ == "__main__":
    main()
