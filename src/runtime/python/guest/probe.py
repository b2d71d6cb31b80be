# Tells the referee what this interpreter is.
# Even Python 2 can run it, so that it is refused by its version.
import sys

# The working folder is no part of the interpreter, and may hold a `json.py` of the user's.
sys.path = [folder for folder in sys.path if folder]

import json  # noqa: E402
import os  # noqa: E402
import platform  # noqa: E402

# Windows lists its prefix, which holds all the rest.
standard = (os.path.dirname(os.__file__), sys.prefix, getattr(sys, "base_prefix", sys.prefix))
facts = {
    "version": list(sys.version_info[:2]),
    "release": platform.python_implementation() + " " + platform.python_version(),
    "standard_path": [
        folder for folder in sys.path if folder in standard or folder.endswith(("dynload", "DLLs"))
    ],
    "executable": sys.executable,
    "prefixes": [sys.prefix, getattr(sys, "base_prefix", sys.prefix)],
    "path": sys.path,
}
sys.stdout.write("\n" + json.dumps(facts))
