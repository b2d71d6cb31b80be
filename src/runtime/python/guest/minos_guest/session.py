"""One instance of a player: it is loaded once, and then called until the game is over."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` only adds enums, which are slow to import.
import os
import sys
import types

from . import api, environment, output
from .channel import Channel
from .launch import Launch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .course import CoursePlayer


def main() -> None:
    session = Session()
    while (command := session.channel.next_command()) is not None:
        session.obey(command)


class Session:
    def __init__(self) -> None:
        self.launch = Launch()
        self.channel = Channel(self.say_where)
        self.log = output.redirect(self.channel)
        self.functions: dict[str, Callable[[], object]] = {}
        self.course_player: CoursePlayer | None = None
        if hasattr(_signal, "SIGUSR1"):
            # The referee sends this to a player that is out of time.
            _signal.signal(_signal.SIGUSR1, lambda *_: self.say_where())

    def obey(self, command: dict[str, Any]) -> None:
        try:
            message = (
                self.load(**command["load"]) if "load" in command else self.enter(command["enter"])
            )
        except BaseException as error:
            # What the player holds is freed first, in case it has used all the memory.
            if isinstance(error, MemoryError):
                self.free_memory(error)
            from . import faults

            message = {"fault": faults.of_exception(error, self.launch)}
        self.log.end_line()
        self.channel.finish(message)

    def load(
        self, constants: dict[str, int], functions: dict[str, list[str]], entries: list[str]
    ) -> dict[str, Any]:
        sys.modules["minos"] = api.make_module(self.channel, constants, functions)
        sys.path[:] = self.launch.search_path()
        environment.prepare(self.launch)
        names = self.run_main_file()
        self.functions = {name: names[name] for name in entries if callable(names.get(name))}
        if "read_view" in functions and ("step" not in self.functions or "PLAYER_CLASS" in names):
            self.adopt_course_player(names)
        return {"loaded": list(self.functions)}

    def run_main_file(self) -> dict[str, Any]:
        """It is not run as `__main__`, so a player may keep experiments under that test."""
        path = self.launch.main_file()
        module = sys.modules["main"] = types.ModuleType("main")
        module.__file__ = sys.argv[0] = self.launch.origin or path
        with open(path, encoding="utf-8") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, vars(module))
        return vars(module)

    def adopt_course_player(self, names: dict[str, Any]) -> None:
        from . import course

        self.course_player = course.CoursePlayer(course.find_class(names), self.launch)
        self.functions = {"setup": self.course_player.setup, "step": self.course_player.step}

    def enter(self, entry: str) -> dict[str, Any]:
        value = api.for_referee(self.functions[entry]())
        return {
            "returned": {
                "value": value,
                "notice": self.course_player and self.course_player.notice(),
            }
        }

    def free_memory(self, error: BaseException) -> None:
        vars(sys.modules["main"]).clear()
        self.course_player = None
        self.functions.clear()
        step = error.__traceback__
        while step := step and step.tb_next:
            step.tb_frame.clear()

    def say_where(self) -> None:
        from . import faults

        self.channel.send({"fault": faults.of_present_place(self.launch)})
        os._exit(0)
