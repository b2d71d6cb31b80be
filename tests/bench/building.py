"""What a newcomer waits for, at this checkout's last commit and at an earlier one.

Usage: building.py COMMIT

Each is installed cold from a local clone, one after the other. Then the two take turns at a first
`run champion`, with an empty cache.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ROUNDS = 31


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def install(commit: str, root: Path) -> float:
    """Installs a commit under `root`, and gives the CPU seconds that it took."""
    source = root / "source"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, source], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=source, check=True)
    subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=source, check=True)

    cpu_before = children_cpu_seconds()
    began = time.perf_counter()
    folders = ["--path", str(source), "--root", str(root), "--target-dir", str(root / "target")]
    subprocess.run(["cargo", "install", "--quiet", "--locked", *folders], check=True)
    cpu_seconds = children_cpu_seconds() - cpu_before

    minutes = (time.perf_counter() - began) / 60
    megabytes = (root / "bin" / "minos").stat().st_size / 1e6
    print(f"{commit}: {cpu_seconds:.0f} CPU s, {minutes:.1f} min, a binary of {megabytes:.0f} MB")
    return cpu_seconds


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


def main(earlier_commit: str, scratch: Path) -> None:
    now = scratch / "now"
    earlier = scratch / "earlier"
    ratio = install("HEAD", now) / install(earlier_commit, earlier)
    print(f"CPU time of a cold install: {ratio:.2f}, at most 1")

    rounds = [(first_game_seconds(now), first_game_seconds(earlier)) for _ in range(ROUNDS)]
    seconds = statistics.median(ours for ours, _ in rounds)
    ratio = statistics.median(ours / theirs for ours, theirs in rounds)
    print(f"A first `run champion`, {seconds:.2f} s: {ratio:.2f}, at most 1.5")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
