"""What a newcomer waits for: a cold install of the last commit, and a first `run champion`.

Usage: building.py
"""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ROUNDS = 31


def install(root: Path) -> float:
    """Installs from a local clone under `root`, and gives the seconds that it took."""
    source = root / "source"
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, source], check=True)
    subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=source, check=True)
    began = time.perf_counter()
    folders = ["--path", str(source), "--root", str(root), "--target-dir", str(root / "target")]
    subprocess.run(["cargo", "install", "--quiet", "--locked", *folders], check=True)
    return time.perf_counter() - began


def first_game_seconds(root: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        subprocess.run(
            [root / "bin" / "minos", "run", "champion"],
            env={**os.environ, "MINOS_CACHE_DIR": cache},
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - began


def main(root: Path) -> None:
    minutes = install(root) / 60
    megabytes = (root / "bin" / "minos").stat().st_size / 1e6
    print(f"A cold install: {minutes:.1f} min, a binary of {megabytes:.0f} MB")
    seconds = statistics.median(first_game_seconds(root) for _ in range(ROUNDS))
    print(f"A first `run champion`: {seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
