"""Learns to walk small Timing mazes, and is tested on mazes that it has not seen.

The agent is not told what its actions do. Its situation is only which way the target lies and
which of its four ways are open. It learns by actor-critic: the critic estimates the value of each
situation, and the actor comes to prefer the actions that turn out better than that estimate.

In the end it is written out as a Python entry, with its weights, and plays in a contest.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from minos.gym import MinosEnv, Observation

TRAINING_SEEDS = range(1000, 2000)
TEST_SEEDS = range(200)
LEARNING_RATE = 0.05
DISCOUNT = 0.95

OPEN = 2
STEPS = [(-1, 0), (0, -1), (1, 0), (0, 1)]

CONTEST = f"""
game = "timing"
seed = "any long secret will do here"
entries = ["learnt", "greedy", "explorer"]

[timing]
size = "8x8"
random_maps = 10
radius = [15]
max_turns = 300

[python]
interpreter = {json.dumps(sys.executable)}
unconfined = {json.dumps(sys.platform != "linux")}  # Only Linux can confine Python.
"""

Situation = tuple[int, ...]


def situation_of(seen: Observation) -> Situation:
    doors = seen["doors"]
    centre = len(doors) // 2
    ways = [
        doors[centre, centre, side] == OPEN == doors[centre + dy, centre + dx, (side + 2) % 4]
        for side, (dx, dy) in enumerate(STEPS)
    ]
    return (*np.sign(seen["target"]).tolist(), *ways)


class Agent:
    def __init__(self) -> None:
        self.env = gymnasium.make(
            "minos/TimingMaze-v0", size="8x8", max_frequency=3, closed=0.05, max_turns=300
        )
        self.values: dict[Situation, float] = defaultdict(lambda: -1 / (1 - DISCOUNT))
        self.preferences: dict[Situation, NDArray[np.float64]] = defaultdict(lambda: np.zeros(5))
        self.random = np.random.default_rng(0)

    def play(self, seed: int, learning_rate: float) -> dict[str, Any]:
        situation = situation_of(self.env.reset(seed=seed)[0])
        while True:
            chances = np.exp(self.preferences[situation])
            chances /= chances.sum()
            action = self.random.choice(len(chances), p=chances)
            seen, reward, arrived, out_of_time, result = self.env.step(action)
            next_situation = situation_of(seen)

            future = 0 if arrived else DISCOUNT * self.values[next_situation]
            change = learning_rate * (float(reward) + future - self.values[situation])
            self.values[situation] += change
            self.preferences[situation] -= change * chances
            self.preferences[situation][action] += change
            if arrived or out_of_time:
                return result
            situation = next_situation

    def test(self, label: str) -> None:
        results = [self.play(seed, learning_rate=0) for seed in TEST_SEEDS]
        arrivals = sum(result["outcome"] == "reached" for result in results)
        turns, par = (mean(result[key] for result in results) for key in ("turns", "par"))
        print(f"{label}: {arrivals} of {len(results)} arrive, {turns:.0f} turns (par {par:.0f})")


def enter_in_contest(agent: Agent) -> None:
    entry = Path("learnt")
    entry.mkdir(exist_ok=True)
    # `minos_timing` only gives an editor the types of what a player imports from `minos`.
    source = Path(__file__).with_name("learnt_walker.py").read_text()
    (entry / "main.py").write_text(source.replace("minos_timing", "minos"))
    weights = [[list(map(int, seen)), each.tolist()] for seen, each in agent.preferences.items()]
    (entry / "weights.json").write_text(json.dumps(weights))
    Path("learnt.toml").write_text(CONTEST)
    command = [
        sys.executable,
        "-m",
        "minos",
        "tournament",
        "learnt.toml",
        "--out",
        "learnt-results",
    ]
    subprocess.run(command, check=True)


def main() -> None:
    agent = Agent()
    agent.test("before")
    for seed in TRAINING_SEEDS:
        agent.play(seed, LEARNING_RATE)
    agent.test("after")

    game = agent.env.unwrapped
    assert isinstance(game, MinosEnv)
    game.save_replay("learnt.minos")
    print("Watch the last game: minos view learnt.minos", flush=True)
    agent.env.close()
    enter_in_contest(agent)


if __name__ == "__main__":
    main()
