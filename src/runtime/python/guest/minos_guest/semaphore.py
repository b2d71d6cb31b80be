"""What `multiprocessing` builds its locks and queues on, for the threads of one process."""

from __future__ import annotations

import threading

RECURSIVE_MUTEX = 0


class Semaphore:
    """It stands in for `_multiprocessing.SemLock`, and has the same names."""

    SEM_VALUE_MAX = 2**31 - 1
    handle = 0
    name = None

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind = kind
        self.maxvalue = maxvalue
        self._value = value
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._depth = 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if self.kind != RECURSIVE_MUTEX or not self._is_mine():
                if not self._changed.wait_for(self._get_value, timeout if block else 0):
                    return False
                self._value -= 1
            self._holder = threading.get_ident()
            self._depth += 1
            return True

    def release(self) -> None:
        with self._changed:
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._depth -= 1
            if self.kind != RECURSIVE_MUTEX or self._depth == 0:
                self._value += 1
                self._changed.notify()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_exception: object) -> None:
        self.release()

    def _count(self) -> int:
        return self._depth

    def _is_mine(self) -> bool:
        return self._depth > 0 and self._holder == threading.get_ident()

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return self._value == 0
