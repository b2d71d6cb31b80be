"""Exceptions, as the referee's faults."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

from .hints import LoadError, hint_for
from .launch import Launch

MOST_FRAMES = 12
MOST_MESSAGE = 2000


def of_exception(error: BaseException, launch: Launch) -> dict[str, Any]:
    frames = list(traceback.walk_tb(error.__traceback__))
    fault = at_frames(reversed(frames), launch)
    fault.update(
        kind=kind_of(error),
        message=message_of(error, launch)[:MOST_MESSAGE],
        hint=hint_for(error, launch),
    )
    if isinstance(error, SyntaxError) and error.filename and os.path.exists(error.filename):
        fault.update(
            file=shown_file(error.filename, launch),
            line=error.lineno,
            column=max(error.offset or 1, 1),
        )
    return fault


def of_present_place(launch: Launch) -> dict[str, Any]:
    """Only the place, for a fault that the referee has found."""
    return at_frames(traceback.walk_stack(sys._getframe()), launch)


def at_frames(innermost_first: Iterable[tuple[FrameType, int]], launch: Launch) -> dict[str, Any]:
    """The fault points at the innermost line that is not in a library."""
    frames = list(players_frames(innermost_first, launch))
    own = next((frame for frame in frames if not is_in_library(frame[1], launch)), None)
    if own is None:
        return {}
    # A deep library must not crowd the player's own line out.
    first_shown = max(frames.index(own) - MOST_FRAMES // 2, 0)
    stack = [
        {"function": function, "file": shown_file(file, launch), "line": line}
        for function, file, line in frames[first_shown : first_shown + MOST_FRAMES]
    ]
    return {"file": shown_file(own[1], launch), "line": own[2], "stack": stack}


def players_frames(
    frames: Iterable[tuple[FrameType, int]], launch: Launch
) -> Iterator[tuple[str, str, int]]:
    for frame, line in frames:
        code = frame.f_code
        if not code.co_filename.startswith((launch.support_folder, "<frozen")):
            yield (
                "(top level)" if code.co_name == "<module>" else code.co_name,
                code.co_filename,
                line,
            )


def is_in_library(file: str, launch: Launch) -> bool:
    if folder_holding(file, [launch.entry_folder]):
        return False
    return file.startswith("<") or folder_holding(file, launch.library_path) is not None


def folder_holding(file: str, folders: list[str]) -> str | None:
    return max(
        (folder for folder in folders if file.startswith(os.path.join(folder, ""))),
        key=len,
        default=None,
    )


def shown_file(file: str, launch: Launch) -> str:
    """The path from where the module is imported, since results must not show staff's folders."""
    working_folder = [] if launch.is_confined else [os.getcwd()]
    for folders in ([launch.entry_folder], launch.library_path, working_folder, launch.own_path):
        if folder := folder_holding(file, folders):
            return os.path.relpath(file, folder).replace(os.sep, "/")
    return os.path.basename(file) if launch.is_confined else file


def kind_of(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    return "load" if isinstance(error, (LoadError, SyntaxError, ImportError)) else "error"


def message_of(error: BaseException, launch: Launch) -> str:
    if isinstance(error, LoadError):
        return str(error)
    if isinstance(error, SystemExit):
        return "the player exited, by sys.exit or the like"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    if isinstance(error, MemoryError):
        return f"out of memory: Python may have {launch.memory}"
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__
