"""Messages to and from the referee. Each is its length in four bytes, and then its content."""

from __future__ import annotations

import _thread
import json
import os

# Importing `typing` would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The first byte of a message from the referee.
BYTES_FOLLOW = b"B"
SAY_WHERE = b"W"


class Channel:
    """The referee speaks first, and each side then waits for the other."""

    def __init__(self, say_where: Callable[[], None]) -> None:
        """`say_where` is called when the referee has stopped the player, and asks where it was."""
        self._say_where = say_where
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.dup(1)
        # The player keeps the usual descriptors, which no longer lead to the referee.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # The main thread holds this between calls, so that other threads speak only during one.
        self._turn_to_speak = _thread.allocate_lock()
        self._turn_to_speak.acquire()
        self._unsent_lines: list[str] = []

    def next_command(self) -> Any:
        """Waits for the referee's next call, and gives None once the game is over."""
        command = self._receive()
        if command is not None:
            self._turn_to_speak.release()
        return command

    def finish(self, message: dict[str, Any]) -> None:
        """Ends the referee's call."""
        self._turn_to_speak.acquire()
        self._send_lines()
        self.send(message)

    def call(self, function: str, *arguments: object) -> Any:
        """Calls a host function."""
        with self._turn_to_speak:
            self._send_lines()
            return self._ask(function, arguments)

    def log(self, line: str) -> None:
        """It waits for no other speaker, since a finaliser may print during a message."""
        self._unsent_lines.append(line)
        if self._turn_to_speak.acquire(blocking=False):
            try:
                self._send_lines()
            finally:
                self._turn_to_speak.release()

    def send(self, message: dict[str, Any]) -> None:
        content = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        unsent = len(content).to_bytes(4, "little") + content
        while unsent:
            unsent = unsent[os.write(self._output, unsent) :]

    def _send_lines(self) -> None:
        while self._unsent_lines:
            self._ask("print", (self._unsent_lines.pop(0),))

    def _ask(self, function: str, arguments: tuple[object, ...]) -> Any:
        self.send({"call": {"function": function, "arguments": arguments}})
        reply = self._receive()
        if reply is None:
            os._exit(0)
        return reply if isinstance(reply, bytes) else reply["result"]

    def _receive(self) -> Any:
        length = int.from_bytes(self._input.read(4), "little")
        content = self._input.read(length)
        if not content:
            return None
        if content == SAY_WHERE:
            self._say_where()
        return content[1:] if content.startswith(BYTES_FOLLOW) else json.loads(content)
