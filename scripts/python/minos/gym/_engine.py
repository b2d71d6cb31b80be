"""The process that plays the games. `src/referee/gym/link.rs` describes the messages."""

import contextlib
import json
import os
import struct
import subprocess
import tempfile
import warnings
import weakref
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple, cast

from .._binary import find_binary

RESET, ACT, SAVE = b"r", b"a", b"s"

FRAME_LENGTH = struct.Struct("<Q")
BAD_INPUT_STATUS = 2
SECONDS_TO_LEAVE = 3


class Reply(NamedTuple):
    note: dict[str, Any]
    observation: bytearray


class Engine:
    """It ends when it is closed or collected, or when this process ends in any way."""

    def __init__(self, game: str, settings: Mapping[str, object], folder: str) -> None:
        """`settings` become flags, and their paths start from `folder`."""
        command = [str(find_binary()), "--internal-gym", game, *flags_of(settings)]
        # A pipe that nobody reads could fill up.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=folder,
            env={**os.environ, "NO_COLOR": "1"},
            # Ctrl-C is for the agent, which may still want to save its episode.
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._finalizer = weakref.finalize(self, _stop, self._process, self._errors)
        self.description = self._exchange(b"").note
        for line in self._read_errors().splitlines():
            warnings.warn(line.removeprefix("warning: "), RuntimeWarning, stacklevel=2)

    @property
    def is_running(self) -> bool:
        return self._finalizer.alive

    def close(self) -> None:
        self._finalizer()

    def request(self, kind: bytes, content: bytes) -> Reply:
        return self._exchange(FRAME_LENGTH.pack(1 + len(content)) + kind + content)

    def _exchange(self, frame: bytes) -> Reply:
        try:
            self._requests.write(frame)
            self._requests.flush()
            note = self._read_frame()
            observation = self._read_frame()
        except (OSError, EOFError):
            raise self._cause_of_death() from None
        except BaseException:
            # After an interrupt, the next reply would be taken for that of the wrong request.
            self.close()
            raise
        return Reply(json.loads(note) if note else {}, bytearray(observation))

    def _read_frame(self) -> bytes:
        (length,) = FRAME_LENGTH.unpack(self._read(FRAME_LENGTH.size))
        return self._read(length)

    def _read(self, count: int) -> bytes:
        content = self._replies.read(count)
        if len(content) < count:
            raise EOFError
        return content

    def _read_errors(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def _cause_of_death(self) -> Exception:
        status = self._process.wait()
        last_words = self._read_errors()
        self.close()
        if status == BAD_INPUT_STATUS:
            # The advice on how to type the command is no use to a caller in Python.
            message = last_words.partition("\nUsage:")[0].partition("\nFor more information")[0]
            return ValueError(message.removeprefix("error: ").strip())
        return RuntimeError(f"the engine ended with status {status}\n{last_words}".strip())


def _stop(process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
    for stream in (process.stdin, process.stdout, errors):
        with contextlib.suppress(OSError):
            cast(IO[bytes], stream).close()
    try:
        process.wait(SECONDS_TO_LEAVE)
    except subprocess.TimeoutExpired:
        # A process that was forked from this one still holds the pipe open.
        process.kill()
        process.wait()


def flags_of(settings: Mapping[str, object]) -> Iterator[str]:
    """Writes each setting as on the command line, and leaves out those that are `None`."""
    for name, value in settings.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            yield from (f"{flag}={key}={_word(each)}" for key, each in value.items())
        elif value is not None:
            yield f"{flag}={_word(value)}"


def _word(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(_word, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value)
