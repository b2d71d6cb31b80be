"""`minos/Dynalab-v0` is the game that a runner plays."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import DYNALAB, Make, minos_json, play, printed_numbers, run_minos

RIGHT, DOWN, NO_STEP = 2, 3, 4

# It commits the given routes, and prints all that it can ask of the grid.
PROBE = """
local routes = {%s}
function transform() end
function step()
  local seen = {turn()}
  for axis = 0, dimensions() - 1 do seen[#seen + 1] = coord(position(), axis) end
  print(table.concat(seen, " "), table.concat(read_grid(), " "))
  for _, direction in ipairs(routes[turn()] or {}) do route_add(direction) end
end
"""

# The first game of docs/dynalab.md.
FLIP = """
function initiate() for _, cell in ipairs { 1, 2, 4, 5 } do set_wall_on(cell) end end
function transform() for cell = 0, 8 do switch_wall(cell) end fill_holes() end
"""


@pytest.mark.parametrize(
    ("keeper", "preset", "directions"),
    [
        ("dice", "classic", [2, 3]),
        ("gates", "classic", [0, 1, 2, 3]),
        ("switch", "classic", [2, 3]),
        ("blocker", "stepwise", [2, 3]),
        ("rows", "hardcore", [2, 3, 5]),
    ],
)
def test_it_sees_what_a_runner_sees(
    make: Make, keeper: str, preset: str, directions: list[int]
) -> None:
    length = 1 if preset == "stepwise" else 2
    routes = np.random.default_rng(1).choice(directions, (6, length)).tolist()
    observations, result = play(make(DYNALAB, keeper=keeper, preset=preset, max_turns=6), 5, routes)
    assert result == {"outcome": "turn-limit", "turns": 6, "time": 7}
    assert any(each["position"].any() for each in observations)

    # With one turn more, the probe also sees what the last observation shows.
    tables = ",".join(str(route).replace("[", "{").replace("]", "}") for route in routes)
    Path("probe.lua").write_text(PROBE % tables)
    ran = run_minos(f"duel probe.lua naive+{keeper} --preset {preset} -s 5 --max-turns 7")
    keys = ["turn", "position", "walls"]
    assert sorted(observations[0]) == sorted(keys)
    seen = [np.concatenate([each[key].ravel() for key in keys]).tolist() for each in observations]
    assert seen == printed_numbers(ran.stderr)


def test_the_walls_move_before_the_route_is_walked(make: Make) -> None:
    Path("flip.lua").write_text(FLIP)
    env = make(DYNALAB, keeper=Path("flip.lua"), size=3)
    observations, result = play(env, 0, [[DOWN, DOWN, RIGHT, RIGHT]])
    assert observations[0]["walls"].tolist() == [[0, 1, 1], [0, 1, 1], [0, 0, 0]]
    assert (observations[1]["position"].tolist(), result) == ([0, 0], {})

    observations, result = play(env, 0, [[RIGHT, NO_STEP, RIGHT, DOWN, DOWN, *[NO_STEP] * 4]])
    assert observations[1]["position"].tolist() == [2, 2]
    assert result == {"outcome": "escaped", "turns": 1, "time": 1}
    env.save_replay("game.minos")
    assert minos_json("verify game.minos")["valid"]


def test_a_runner_without_memory_is_not_told_the_turn(make: Make) -> None:
    observations, _ = play(make(DYNALAB, runner_memory=False), 0, [[]])
    assert [sorted(each) for each in observations] == [["position", "walls"]] * 2


def test_the_keeper_gets_its_rules_and_its_params(make: Make) -> None:
    Path("club.toml").write_text("size = 3\nkeeper_may = []")
    Path("mine.lua").write_text("function transform() set_wall_on(param('cell', 1) + turn()) end")
    settings = {"rules": "club.toml", "keeper_may": ["set_wall", "turn"], "params": {"cell": 3}}
    observations, _ = play(make(DYNALAB, keeper="mine.lua", **settings), 0, [[]])
    assert observations[1]["walls"].tolist() == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_a_param_that_the_keeper_never_reads_is_a_warning(make: Make) -> None:
    with pytest.warns(RuntimeWarning, match="no strategy mentions `speeed`"):
        make(DYNALAB, params={"speeed": 3})


@pytest.mark.parametrize(
    ("source", "phrase"),
    [("function step() end", "no `transform` function"), ("\nlocal = 1", "mine.lua:2: ")],
)
def test_a_keeper_that_cannot_begin_is_an_error(make: Make, source: str, phrase: str) -> None:
    Path("mine.lua").write_text(source)
    with pytest.raises(RuntimeError, match=f"before the game: .*{phrase}"):
        make(DYNALAB, keeper="mine.lua").reset()


def test_a_keeper_that_overruns_its_budget_loses_with_a_warning(make: Make) -> None:
    Path("mine.lua").write_text("function transform() while turn() == 2 do end end")
    env = make(DYNALAB, keeper="mine.lua", step_fuel="1k")
    with pytest.warns(RuntimeWarning, match="on turn 2: mine.lua:1: out of fuel.*--step-fuel 1k"):
        _, result = play(env, 0, [[], []])
    assert result == {"outcome": "keeper-fault", "turns": 2, "time": 1.5}
    env.save_replay("game.minos")
    assert minos_json("verify game.minos")["valid"]


@pytest.mark.parametrize(
    "action", [2, [5], [-1], [258], [2.0], "RD", None, [[2]], [[2], 3], [2] * 82]
)
def test_a_bad_action_spends_no_turn(make: Make, action: Any) -> None:
    env = make(DYNALAB)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="at most 81 whole numbers"):
        env.step(action)
    assert env.step([])[0]["turn"] == 2
