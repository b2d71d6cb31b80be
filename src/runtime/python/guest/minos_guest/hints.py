"""What to tell the author of a player that has raised."""

from __future__ import annotations

import difflib
import errno
import sys
import traceback

from .environment import NO_PROCESSES
from .launch import Launch

OWN_FILES = (
    "in a contest, a player starts in a copy of its own folder, and can write only there; "
    "a file that it needs must be handed in with it, in one folder or zip"
)


class LoadError(Exception):
    """The file ran, but holds no player."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def hint_for(error: BaseException, launch: Launch) -> str | None:
    api = sys.modules["minos"]
    if isinstance(error, LoadError):
        return error.hint
    if isinstance(error, ModuleNotFoundError):
        if launch.is_confined:
            return (
                "an entry can import its own files, the packages of the contest's Python, "
                "and the contest's `path`"
            )
        return (
            f"if it is a package, install it for {sys.executable}, "
            "or choose another Python with --python; "
            "a module of your own is found beside the player, or from the working folder"
        )
    if isinstance(error, NameError) and error.name:
        if error.name in api.__all__:
            return "begin the file with `from minos import *`"
        if error.name == "read_data":
            return "that is for Lua and Rhai; Python reads its files with `open`"
        near = difflib.get_close_matches(error.name, api.__all__, n=1, cutoff=0.75)
        return f"did you mean `{near[0]}`?" if near else None
    if isinstance(error, AttributeError) and error.obj is api.random:
        return (
            "`from minos import *` has a function `random`; "
            "write `import random` after it to use the module"
        )
    if isinstance(error, EOFError):
        return "a player has no standard input"
    if isinstance(error, PermissionError) and error.args == (NO_PROCESSES,):
        return "use threads, such as `concurrent.futures.ThreadPoolExecutor`"
    return hint_for_refusal(error) if launch.is_confined else None


def hint_for_refusal(error: BaseException) -> str | None:
    """Landlock refuses a file with EACCES, and the filter refuses a system call with EPERM."""
    modules = [
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, OSError) and "socket" in modules:
        return "in a contest, a player has no network"
    if getattr(error, "sqlite_errorname", None) == "SQLITE_CANTOPEN":
        return OWN_FILES
    if not isinstance(error, OSError):
        return None
    hints: dict[int | None, str] = {
        errno.EACCES: OWN_FILES,
        errno.ENOENT: OWN_FILES,
        errno.EFBIG: "in a contest, a file that a player writes may have 64MiB",
        errno.EMFILE: "in a contest, a player may have 64 files open",
        errno.EPERM: (
            "in a contest, a player cannot send a signal, raise a limit, make a link, "
            "or change a file's mode, owner or times"
        ),
    }
    return hints.get(error.errno)
