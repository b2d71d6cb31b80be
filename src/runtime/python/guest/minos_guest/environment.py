"""What differs from an ordinary Python process: seeded random numbers, and no further processes."""

from __future__ import annotations

import importlib.machinery
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, NoReturn

# That of the course's simulator.
RECURSION_LIMIT = 20_000


def prepare(seed: int) -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    adjustments: dict[str, Callable[[Any], None]] = {
        "random": lambda module: module.seed(seed),
        "numpy.random": lambda module: module.seed(seed),
        "os": forbid_processes,
        "subprocess": lambda module: setattr(module.Popen, "_execute_child", refuse_process),
    }
    for name in adjustments.keys() & sys.modules.keys():
        adjustments[name](sys.modules[name])
    sys.meta_path.insert(0, AfterImport(adjustments))


class AfterImport:
    """Adjusts modules as they are imported, so that a player waits only for those that it uses."""

    def __init__(self, adjustments: dict[str, Callable[[Any], None]]) -> None:
        self._adjustments = adjustments

    def find_spec(self, name: str, path: Any, target: ModuleType | None = None) -> Any:
        adjust = self._adjustments.get(name)
        spec: Any = adjust and importlib.machinery.PathFinder.find_spec(name, path, target)
        if not adjust or not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_adjust(module: ModuleType) -> None:
            execute(module)
            adjust(module)

        spec.loader.exec_module = execute_and_adjust
        return spec


def forbid_processes(module: ModuleType) -> None:
    """On Linux the system refuses these too, but with a message that explains nothing."""
    for name in ("fork", "forkpty", "posix_spawn", "posix_spawnp", "system", "execv", "execve"):
        if hasattr(os, name):
            setattr(module, name, refuse_process)


def refuse_process(*_arguments: object, **_options: object) -> NoReturn:
    # Libraries that only try a program, as matplotlib does, expect an OSError.
    raise PermissionError("a player may not start another process")
