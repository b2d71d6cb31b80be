"""How long a turn takes with a player that only waits, in Minos and in the course's simulator.

Usage: python_turn.py MINOS SIMULATOR_FOLDER MAP L

It needs the packages that the simulator imports. Each side plays a short game and a longer one, and
the difference gives the time of a turn without the time of starting.
"""

import contextlib
import importlib
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

RADIUS = 20
ROUNDS = 5
WAITER = """
class Player:
    def __init__(self, **given): pass
    def move(self, current_percept): return -1
"""


def seconds_a_turn(play: Callable[[int], object], turns: int) -> float:
    def timed(count: int) -> float:
        began = time.perf_counter()
        play(count)
        return time.perf_counter() - began

    return (timed(turns + 1) - timed(1)) / turns


def main(minos: Path, simulator: Path, maze: Path, max_frequency: str) -> None:
    Path("waiter.py").write_text(WAITER)
    sys.path[:0] = [str(simulator), os.getcwd()]
    course: Any = importlib.import_module("timing_maze_game")
    course.DefaultPlayer = importlib.import_module("waiter").Player

    def in_minos(turns: int) -> None:
        rules = f"-m {max_frequency} -r {RADIUS} --max-turns {turns}".split()
        command = [minos, "run", "waiter.py", "--python", sys.executable, "--maze", maze, *rules]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)

    def in_simulator(turns: int) -> None:
        flags = Namespace(maze=maze, max_door_frequency=int(max_frequency), radius=RADIUS, seed=2)
        vars(flags).update(player="d", scale=9, log_path="")
        vars(flags).update(no_gui=True, disable_logging=True, disable_timeout=True)
        # The simulator has no flag for its last turn, and plays from its constructor.
        last_turn = property(lambda _: turns, lambda *_: None)
        short_game = type("ShortGame", (course.TimingMazeGame,), {"max_turns": last_turn})
        with contextlib.redirect_stdout(io.StringIO()):
            short_game(flags, None)

    rounds = [
        (seconds_a_turn(in_simulator, 20), seconds_a_turn(in_minos, 2000)) for _ in range(ROUNDS)
    ]
    theirs, ours = (statistics.median(side) * 1000 for side in zip(*rounds, strict=True))
    print(f"a turn: {theirs:.0f} ms in the simulator, {ours:.2f} ms in Minos")
    print(f"Minos is {theirs / ours:.0f} times quicker; the target is 50")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    minos, simulator, maze = (Path(word).resolve() for word in sys.argv[1:4])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(minos, simulator, maze, sys.argv[4])
