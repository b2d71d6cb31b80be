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

from ._dynalab import DynalabEnv, DynalabVectorEnv
from ._environment import MinosEnv
from ._games import Observation
from ._timing import TimingMazeEnv, TimingMazeVectorEnv
from ._vector import MinosVectorEnv

__all__ = [
    "DynalabEnv",
    "DynalabVectorEnv",
    "MinosEnv",
    "MinosVectorEnv",
    "Observation",
    "TimingMazeEnv",
    "TimingMazeVectorEnv",
]

for _game in ("TimingMaze", "Dynalab"):
    gymnasium.register(
        f"minos/{_game}-v0",
        entry_point=f"minos.gym:{_game}Env",
        vector_entry_point=f"minos.gym:{_game}VectorEnv",
    )
