"""Plays a class that was written for the course's simulator, as `setup` and `step`."""

from __future__ import annotations

import importlib
import logging
import operator
import sys
from collections import deque
from typing import Any

from . import faults
from .hints import LoadError
from .launch import Launch

UNSEEN = 0
WAIT = -1
# The way to each neighbour, by direction: left, up, right, down.
NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1))

# A view's left, top, width and height.
Window = tuple[int, int, int, int]


def find_class(names: dict[str, Any]) -> Any:
    """The class that PLAYER_CLASS names, or else `Player`."""
    wanted = names.get("PLAYER_CLASS", "Player")
    if callable(names.get(wanted)):
        return names[wanted]
    movers = [
        name for name, value in names.items() if isinstance(value, type) and hasattr(value, "move")
    ]
    if movers:
        hint = (
            f"to play `{movers[0]}`, give FILE.py:{movers[0]}, "
            f'or add PLAYER_CLASS = "{movers[0]}" to the file'
        )
    elif "PLAYER_CLASS" in names:
        hint = "no class in the file has a method `move`"
    else:
        raise LoadError(
            "there is no `step` function, and no class `Player`",
            "add `def step():`, or a class `Player` with `def move(self, current_percept):`",
        )
    raise LoadError(f"there is no class `{wanted}`", hint)


class CoursePlayer:
    def __init__(self, player_class: Any, launch: Launch) -> None:
        self._class = player_class
        self._launch = launch
        self._api = sys.modules["minos"]
        self._order: DoorOrder | None = None
        self._turns = 0
        self._lost_turns = 0
        self._first_loss = ""

    def setup(self) -> None:
        self._percept_class = importlib.import_module("timing_maze_state").TimingMazeState
        self._player = self._class(
            rng=make_rng(self._launch.seed),
            logger=make_logger(),
            precomp_dir=self._launch.precomp_dir,
            maximum_door_frequency=self._api.max_frequency(),
            radius=self._api.radius(),
        )
        if not hasattr(self._player, "move"):
            message = f"the class `{type(self._player).__name__}` has no method `move`"
            raise LoadError(
                message, "add `def move(self, current_percept):`, which returns a direction"
            )

    def step(self) -> int:
        """As in the course, a mistake only spends the turn."""
        self._turns += 1
        percept = self._percept()
        try:
            answer = self._player.move(current_percept=percept)
        except Exception as error:
            self._lost_turns += 1
            self._first_loss = self._first_loss or self._report_exception(error)
            return WAIT
        if type(answer) is int and WAIT <= answer < len(NEIGHBOURS):
            return answer
        self._lost_turns += 1
        self._first_loss = self._first_loss or self._report_answer(answer)
        return WAIT

    def notice(self) -> str | None:
        if not self._lost_turns:
            return None
        count = (
            f"`move` raised or gave no valid answer on {self._lost_turns} of {self._turns} turns"
        )
        return f"{count}, which were spent waiting; the first was {self._first_loss}"

    def _report_exception(self, error: Exception) -> str:
        fault = faults.of_exception(error, self._launch)
        frames = [
            f"\n  {frame['function']} at {self._place(frame)}" for frame in fault.get("stack", [])
        ]
        print(fault["message"] + "".join(frames))
        place = f", at {self._place(fault)}" if "file" in fault else ""
        return f"on turn {self._api.turn()}{place}: {fault['message']}"

    def _place(self, frame: dict[str, Any]) -> str:
        return (
            f"line {frame['line']}"
            if frame["file"] == "main.py"
            else f"{frame['file']}:{frame['line']}"
        )

    def _report_answer(self, answer: object) -> str:
        shown = (
            repr(answer)
            if answer is None or type(answer) is int
            else f"a value of type {type(answer).__name__}"
        )
        return f"on turn {self._api.turn()}: it returned {shown}, not an int from -1 to 3"

    def _percept(self) -> Any:
        api = self._api
        window = (api.view_left(), api.view_top(), api.view_width(), api.view_height())
        states = api.read_view()
        if self._order is None or self._order.window != window:
            self._order = DoorOrder(window, states)
        is_end_visible = api.target_visible()
        end_x, end_y = (api.target_dx(), api.target_dy()) if is_end_visible else (None, None)
        maze_state = self._order.maze_state(states)
        return self._percept_class(
            maze_state, is_end_visible, end_x, end_y, api.start_dx(), api.start_dy()
        )


class DoorOrder:
    """The seen doors of a window, in the course's order.

    Cells come breadth first from the walker's. Neighbours, and each cell's doors, come in the
    order of the directions. The order holds until an edge of the maze changes the window.
    """

    def __init__(self, window: Window, states: bytes) -> None:
        self.window = window
        left, top, width, height = window
        doors: list[tuple[int, int, int, int]] = []
        waiting = deque([(0, 0)])
        met = {(0, 0)}
        while waiting:
            dx, dy = waiting.popleft()
            first = ((dy - top) * width + dx - left) * 4
            doors += [
                (dx, dy, side, first + side) for side in range(4) if states[first + side] != UNSEEN
            ]
            for step_x, step_y in NEIGHBOURS:
                x, y = cell = dx + step_x, dy + step_y
                if cell not in met and 0 <= x - left < width and 0 <= y - top < height:
                    met.add(cell)
                    waiting.append(cell)
        self._dxs, self._dys, self._sides, indexes = zip(*doors, strict=True)
        self._pick_states = operator.itemgetter(*indexes)

    def maze_state(self, states: bytes) -> list[tuple[int, int, int, int]]:
        return list(zip(self._dxs, self._dys, self._sides, self._pick_states(states), strict=True))


def make_rng(seed: int) -> object:
    try:
        return importlib.import_module("numpy.random").default_rng(seed)
    except ImportError:
        return importlib.import_module("random").Random(seed)


def make_logger() -> logging.Logger:
    """A player may lower the logger's level for its own file, which must not fill the log."""
    handler = logging.StreamHandler(sys.stdout)
    handler.setLevel(logging.INFO)
    logger = logging.getLogger("player")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    logger.propagate = False
    return logger
