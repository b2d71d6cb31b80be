"""The process that plays the games. `src/referee/gym/mod.rs` describes the messages."""

import contextlib
import io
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

FRAME_LENGTH = struct.Struct("<Q")
BAD_INPUT_STATUS = 2
SECONDS_TO_LEAVE = 3
# Linux's usual pipe holds 64KiB, so many games' observations would cross it in several goes.
WIDE_PIPE_BYTES = 1 << 18


class Launch(NamedTuple):
    """All that starts an engine."""

    game: str
    flags: list[str]
    folder: str
    """Where the flags' paths start from."""
    num_envs: int


class Engine:
    """It ends when it is closed or collected, or when this process ends in any way."""

    def __init__(self, launch: Launch) -> None:
        command = [str(find_binary()), "--internal-gym", f"--num-envs={launch.num_envs}"]
        command += [launch.game, *launch.flags]
        # A pipe that nobody reads could fill up.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=launch.folder,
            pipesize=WIDE_PIPE_BYTES if launch.num_envs > 1 else -1,
            env={**os.environ, "NO_COLOR": "1"},
            # Ctrl-C is for the agent, which may still want to save its episode.
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(io.BufferedReader, self._process.stdout)
        self._finalizer = weakref.finalize(self, _stop, self._process, self._errors)
        self.description = self._exchange(b"")[0]
        for line in self._read_errors().splitlines():
            warnings.warn(line.removeprefix("warning: "), RuntimeWarning, stacklevel=2)

    @property
    def is_running(self) -> bool:
        return self._finalizer.alive

    def close(self) -> None:
        self._finalizer()

    def request(
        self, note: Mapping[str, object] | None, actions: bytes = b""
    ) -> tuple[dict[str, Any], bytearray]:
        """Gives the engine's note, and every game's observation in a new buffer."""
        text = json.dumps(note).encode() if note else b""
        pack = FRAME_LENGTH.pack
        return self._exchange(pack(len(text)) + text + pack(len(actions)) + actions)

    def _exchange(self, message: bytes) -> tuple[dict[str, Any], bytearray]:
        try:
            self._requests.write(message)
            self._requests.flush()
            note = self._read_frame()
            observations = self._read_frame()
        except (OSError, EOFError, struct.error):
            raise self._cause_of_death() from None
        except BaseException:
            # After an interrupt, the next reply would be taken for that of the wrong request.
            self.close()
            raise
        return json.loads(note) if note else {}, observations

    def _read_frame(self) -> bytearray:
        (length,) = FRAME_LENGTH.unpack(self._replies.read(FRAME_LENGTH.size))
        frame = bytearray(length)
        if length and self._replies.readinto(frame) < length:
            raise EOFError
        return frame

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


def flags_of_each(name: str, choices: object) -> list[str]:
    """Repeats a flag for each of a list of choices, or writes it once for one."""
    listed = choices if isinstance(choices, list | tuple) else [choices]
    if not listed:
        raise ValueError("a list of maps or keepers to draw from cannot be empty")
    return [flag for each in listed for flag in flags_of({name: each})]


def _word(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(_word, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value)
