"""What differs from an ordinary Python process: seeded random numbers, and no further processes."""

from __future__ import annotations

import _thread
import importlib.machinery as machinery
import os
import sys
from importlib import import_module

from .launch import Launch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, NoReturn

# That of the course's simulator.
RECURSION_LIMIT = 20_000
# The usual size on Linux. A stack counts as memory, so with little of that it is smaller.
THREAD_STACK_BYTES = 8 << 20
NO_PROCESSES = "a player may not start another process"


def prepare(launch: Launch) -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    _thread.stack_size(min(THREAD_STACK_BYTES, launch.memory_bytes // 256 & ~0xFFFF))
    for folder in launch.own_path:
        sys.path_importer_cache[folder] = SharedFolderFinder(folder, launch.origin)
    adjustments: dict[str, Callable[[Any], None]] = {
        "random": lambda module: module.seed(launch.seed),
        "numpy.random": lambda module: module.seed(launch.seed),
        "os": forbid_processes,
        "subprocess": lambda module: setattr(module.Popen, "_execute_child", refuse_process),
        "multiprocessing": keep_to_threads,
    }
    if launch.is_confined:
        adjustments["shutil"] = copy_only_content
    for name in adjustments.keys() & sys.modules.keys():
        adjustments[name](sys.modules[name])
    sys.meta_path.insert(0, AfterImport(adjustments))


class SharedFolderFinder(machinery.FileFinder):
    """Imports from a folder that may hold players, with names such as `random.py` or `numpy.py`."""

    def __init__(self, folder: str, own_file: str | None) -> None:
        super().__init__(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        )
        self._own_file = own_file

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> Any:
        if fullname in sys.stdlib_module_names:
            return None
        spec = super().find_spec(fullname, target)
        if spec and spec.origin and not self._is_module(spec.origin):
            return None
        return spec

    def _is_module(self, file: str) -> bool:
        """A contest keeps the files of other entries from being read."""
        try:
            os.close(os.open(file, os.O_RDONLY))
            return not (self._own_file and os.path.samefile(file, self._own_file))
        except OSError:
            return False


class AfterImport:
    """Adjusts modules as they are imported, so that a player waits only for those that it uses."""

    def __init__(self, adjustments: dict[str, Callable[[Any], None]]) -> None:
        self._adjustments = adjustments

    def find_spec(self, name: str, path: Any, target: ModuleType | None = None) -> Any:
        adjust = self._adjustments.get(name)
        spec: Any = adjust and machinery.PathFinder.find_spec(name, path, target)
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


def keep_to_threads(_multiprocessing_package: ModuleType) -> None:
    """Its thread pool needs a semaphore, and the system's are files that all processes share."""
    from .semaphore import Semaphore

    vars(import_module("_multiprocessing")).update(SemLock=Semaphore)
    import_module("multiprocessing.process").BaseProcess.start = refuse_process


def copy_only_content(shutil: ModuleType) -> None:
    """The system cannot confine a change to a file's mode or times, so it refuses them all."""
    vars(shutil).update(dict.fromkeys(("copymode", "copystat"), lambda *_, **__: None))


def refuse_process(*_arguments: object, **_options: object) -> NoReturn:
    # Libraries that only try a program, as matplotlib does, expect an OSError.
    raise PermissionError(NO_PROCESSES)
