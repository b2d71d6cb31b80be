"""`python -m minos` is the `minos` command, for when that is not on the `PATH`."""

import os
import signal
import subprocess
import sys

from ._binary import find_binary


def main() -> None:
    command = [str(find_binary()), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. The program gets Ctrl-C too, and decides what it means.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)


if __name__ == "__main__":
    main()
