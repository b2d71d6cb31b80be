"""What the referee says on the command line."""

from __future__ import annotations

import json
import os
import sys


class Launch:
    def __init__(self) -> None:
        given = json.loads(sys.argv.pop())
        # The copy of the player's own files. In a contest it is the working folder.
        self.entry_folder: str = given["entry_folder"]
        # Where its main file really is, if the player may look there.
        self.origin: str | None = given["origin"]
        # The further folders that hold modules of the user's own.
        self.own_path: list[str] = given["own_path"]
        # The interpreter's own, with its packages.
        self.library_path: list[str] = given["library_path"]
        self.precomp_dir: str = given["precomp_dir"]
        self.is_confined: bool = given["is_confined"]
        self.memory: str = given["memory"]
        self.memory_bytes: int = given["memory_bytes"]
        self.seed: int = given["seed"]
        self.support_folder = os.path.dirname(os.path.dirname(__file__))

    def main_file(self) -> str:
        return os.path.join(self.entry_folder, "main.py")

    def search_path(self) -> list[str]:
        """The course's two modules come last, so that a class's own copies win."""
        supplied = os.path.join(self.support_folder, "supplied")
        return [self.entry_folder, *self.own_path, *self.library_path, supplied]
