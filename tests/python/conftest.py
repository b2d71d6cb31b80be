"""These tests are of the installed wheel. `.ci/python` builds it, installs it and runs them."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gymnasium
import pytest
from support import Env, Make

import minos.gym


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def make() -> Iterator[Make]:
    """Makes environments without Gymnasium's wrappers, and closes them after the test."""
    with ExitStack() as made:

        def make_one(name: str, **settings: Any) -> Env:
            env = made.enter_context(gymnasium.make(name, **settings)).unwrapped
            assert isinstance(env, minos.gym.MinosEnv)
            return env

        yield make_one
