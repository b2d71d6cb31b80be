"""How many steps a second the Gymnasium environments take: `python tests/bench/gym_steps.py`.

It needs Unix, the wheel with its extra `gym`, and `minigrid`. The limit on a single step is one
exchange over a pair of pipes, so each figure is also given over that exchange with `cat`, measured
in the same round. Its time is the CPU time of all the processes. Every figure includes resets.
"""

import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import gymnasium
from gymnasium.wrappers import Autoreset

import minos.gym  # noqa: F401

STEPS = 20_000
ROUNDS = 5
GAMES = 256
PEER = "minigrid:MiniGrid-Empty-16x16-v0"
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


def steps_a_second(envs: Any, batches: int) -> float:
    """By the wall clock, after the first reset."""
    envs.action_space.seed(0)
    actions = [envs.action_space.sample() for _ in range(batches)]
    envs.reset(seed=0)
    start = time.perf_counter()
    for action in actions:
        envs.step(action)
    rate: float = batches * getattr(envs, "num_envs", 1) / (time.perf_counter() - start)
    envs.close()
    return rate


def copies_a_second(size: int, batches: int) -> float:
    """How often a process that does nothing else can send this many bytes into a new buffer."""
    sender = f"import os\nblock = bytes({size})\nwhile os.read(0, 1): os.write(1, block)"
    command, pipe = [sys.executable, "-c", sender], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, pipesize=1 << 18) as process:
        assert process.stdin is not None
        assert isinstance(process.stdout, io.BufferedReader)
        times = []
        for _ in range(batches + 1):
            os.write(process.stdin.fileno(), b"a")
            process.stdout.readinto(bytearray(size))
            times.append(time.perf_counter())
    return batches / (times[-1] - times[0])


def vectors() -> None:
    name, batches = "minos/TimingMaze-v0", 10_000
    observation_bytes = GAMES * (11 * 11 * 4 + 6 * 4)
    rounds = []
    for _ in range(ROUNDS):
        own = steps_a_second(gymnasium.make_vec(name, GAMES, radius=5), batches)
        single = steps_a_second(Autoreset(gymnasium.make(name, radius=5)), STEPS)
        peer = steps_a_second(gymnasium.make_vec(PEER, GAMES, "sync"), 20)
        copying = own / GAMES / copies_a_second(observation_bytes, batches)
        rounds.append((own, single, peer, own / single, own / peer, copying))
    own, single, peer, over_single, over_peer, copying = map(median, zip(*rounds, strict=True))
    print(f"{GAMES} games at radius 5: {own:,.0f} steps a second, {copying:.0%} of it in copying")
    print(f"  {over_single:.1f} times a single environment's {single:,.0f}; the target is 15")
    print(f"  {over_peer:.0f} times {PEER}'s {peer:,.0f}; the target is 50")


def main() -> None:
    vectors()
    print(f"Medians of {ROUNDS} rounds of {STEPS:,} random steps")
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
