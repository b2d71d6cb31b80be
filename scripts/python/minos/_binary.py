"""Finds the `minos` program that came in the same wheel as this package."""

from importlib import metadata
from pathlib import Path


def find_binary() -> Path:
    """The installer's own record says where it is, so the `PATH` does not matter."""
    for file in metadata.files("minos-maze") or []:
        if file.name in ("minos", "minos.exe"):
            return Path(str(file.locate())).resolve()
    raise FileNotFoundError("the minos program is missing; install the wheel of minos-maze again")
