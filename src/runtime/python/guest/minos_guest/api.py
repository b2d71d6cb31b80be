"""The module `minos` as a player sees it, made from what the referee declares."""

from __future__ import annotations

import operator
import types

from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_TEXT = 1 << 16


def make_module(
    channel: Channel, constants: dict[str, int], functions: dict[str, list[str]]
) -> types.ModuleType:
    """`functions` gives the names of each function's parameters."""
    module = types.ModuleType("minos")
    names: dict[str, object] = dict(constants)
    for name, parameters in functions.items():
        names[name] = host_function(channel, name, parameters)
    # Python's own `print` already writes to the log, and takes more options.
    names["print"] = print
    vars(module).update(names, __all__=list(names))
    return module


def host_function(channel: Channel, name: str, parameters: list[str]) -> Callable[..., Any]:
    def call(*arguments: object) -> Any:
        if len(arguments) != len(parameters):
            raise TypeError(
                f"{name}({', '.join(parameters)}) takes {len(parameters)}, "
                f"not {len(arguments)} arguments"
            )
        return channel.call(name, *map(for_referee, arguments))

    call.__name__ = call.__qualname__ = name
    return call


def for_referee(value: Any) -> object:
    """A value as the referee reads it. numpy's numbers count as Python's."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = value.item()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        whole = operator.index(value)
        return whole if -(2**63) <= whole < 2**63 else {"other": "int of over 64 bits"}
    if isinstance(value, float):
        # JSON has no infinity.
        return {"float": repr(float(value))}
    if isinstance(value, str):
        return value[:MOST_TEXT]
    return {"other": type(value).__name__}
