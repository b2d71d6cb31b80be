"""The entry that `learn_to_walk.py` makes: its policy, with the weights in `weights.json`."""

import json
import math
import random as dice
from pathlib import Path

from minos_timing import *

ACTIONS = [LEFT, UP, RIGHT, DOWN, WAIT]

preferences = {tuple(seen): each for seen, each in json.loads(Path("weights.json").read_text())}


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def step() -> int:
    bearing = (sign(target_dx()), sign(target_dy())) if target_visible() else (0, 0)
    situation = (*bearing, *(can_move(side) for side in ACTIONS[:4]))
    liked = preferences.get(situation, [0.0] * len(ACTIONS))
    return dice.choices(ACTIONS, [math.exp(each) for each in liked])[0]
