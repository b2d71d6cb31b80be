"""An environment leaves no process behind. These tests read Linux's /proc."""

import gc
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from support import DYNALAB, TIMING, Make

ENDLESS_KEEPER = "function transform() while true do end end"
UNLIMITED = {"step_fuel": "unlimited", "total_fuel": "unlimited"}


def engines() -> list[int]:
    """The living engines that were started in this test's folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_here = (process / "cwd").readlink() == Path.cwd()
            if is_here and b"--internal-gym" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_closing_ends_the_engine_and_a_reset_starts_another(make: Make) -> None:
    env = make(TIMING, size="9x9")
    for _ in range(2):
        env.reset()
        assert len(engines()) == 1
        env.close()
        assert engines() == []


def test_forgetting_an_environment_ends_its_engine() -> None:
    env = gymnasium.make(DYNALAB)
    env.reset()
    assert len(engines()) == 1
    del env
    gc.collect()
    assert engines() == []


def test_the_engine_follows_a_python_that_is_killed_while_the_keeper_loops() -> None:
    Path("endless.lua").write_text(ENDLESS_KEEPER)
    # The alarm's default action ends Python with no chance to tidy up.
    script = f"""
import gymnasium, minos.gym, signal
env = gymnasium.make({DYNALAB!r}, keeper="endless.lua", **{UNLIMITED})
env.reset()
input()
signal.alarm(1)
env.step([])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as python:
        wait_until(lambda: len(engines()) == 1)
        python.communicate(b"\n")
    assert python.returncode == -signal.SIGALRM
    wait_until(lambda: engines() == [])


def test_an_interrupted_step_ends_the_episode_and_not_the_environment(make: Make) -> None:
    Path("endless.lua").write_text(ENDLESS_KEEPER)
    env = make(DYNALAB, keeper="endless.lua", **UNLIMITED)
    env.reset()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(1)
    with pytest.raises(KeyboardInterrupt):
        env.step([])
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    assert engines() == []
    with pytest.raises(ResetNeeded):
        env.step([])
    assert env.reset()[0]["turn"] == 1


def test_an_engine_that_dies_is_reported_and_replaced(make: Make) -> None:
    env = make(TIMING, size="9x9")
    env.reset()
    (engine,) = engines()
    os.kill(engine, signal.SIGKILL)
    wait_until(lambda: engines() == [])
    with pytest.raises(RuntimeError, match="the engine ended with status -9"):
        env.step(0)
    assert env.reset()[0]["turn"] == 1


def test_a_keeper_is_confined_and_its_death_is_its_own_fault(make: Make) -> None:
    env = make(DYNALAB, keeper="rows")
    env.reset()
    env.step([])
    (engine,) = engines()
    (worker,) = Path(f"/proc/{engine}/task/{engine}/children").read_text().split()
    assert "Seccomp:\t2" in Path(f"/proc/{worker}/status").read_text()
    os.kill(int(worker), signal.SIGKILL)
    with pytest.warns(RuntimeWarning, match="the worker process died"):
        assert env.step([])[4]["outcome"] == "keeper-fault"
    assert env.reset()[0]["turn"] == 1
