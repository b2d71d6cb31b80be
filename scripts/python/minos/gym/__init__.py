"""Gymnasium environments that play on Minos's own engine. Importing this registers them.

import gymnasium
import minos.gym

env = gymnasium.make("minos/TimingMaze-v0", size="12x12", radius=5)
"""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "minos.gym needs Gymnasium: install the wheel with its extra, [gym]", name=error.name
    ) from error

from ._dynalab import DynalabEnv
from ._environment import MinosEnv, Observation
from ._timing import TimingMazeEnv

__all__ = ["DynalabEnv", "MinosEnv", "Observation", "TimingMazeEnv"]

gymnasium.register("minos/TimingMaze-v0", entry_point="minos.gym:TimingMazeEnv")
gymnasium.register("minos/Dynalab-v0", entry_point="minos.gym:DynalabEnv")
