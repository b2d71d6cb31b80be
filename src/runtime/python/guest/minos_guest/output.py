"""Standard output and standard error, which go to the game's log."""

from __future__ import annotations

import io
import sys

from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The log keeps no more of one line than this.
MOST_LINE_BYTES = 1 << 16


class LogSink(io.RawIOBase):
    """Sends whole lines on, and keeps the start of the next."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._unfinished = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        lines, newline, self._unfinished = (self._unfinished + bytes(data)).rpartition(b"\n")
        if newline:
            self._send(lines)
        if len(self._unfinished) >= MOST_LINE_BYTES:
            self.end_line()
        return len(data)

    def end_line(self) -> None:
        if self._unfinished:
            line, self._unfinished = self._unfinished, b""
            self._send(line)

    def _send(self, text: bytes) -> None:
        for start in range(0, max(len(text), 1), MOST_LINE_BYTES):
            self._channel.log(text[start : start + MOST_LINE_BYTES].decode(errors="replace"))


def redirect(channel: Channel) -> LogSink:
    sink: Any = LogSink(channel)
    stream = io.TextIOWrapper(
        sink, "utf-8", errors="backslashreplace", newline="\n", write_through=True
    )
    sys.stdout = sys.stderr = stream
    return sink  # type: ignore[no-any-return]
