"""`minos/TimingMaze-v0` is the game that a strategy plays."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import TIMING, Make, minos_json, play, printed_numbers, random_actions, run_minos

RIGHT, WAIT = 2, 4

# It makes the given moves, and prints all that it can ask of the drone.
PROBE = """
local actions, reach = {%s}, %d
function step()
  local seen = {turn(), start_dx(), start_dy(), 0, 0, 0}
  if target_visible() then seen[4], seen[5], seen[6] = 1, target_dx(), target_dy() end
  for dy = -reach, reach do for dx = -reach, reach do for side = 0, 3 do
    seen[#seen + 1] = door(dx, dy, side)
  end end end
  print(table.concat(seen, " "))
  local action = actions[turn()] or 4
  return action == 4 and WAIT or action
end
"""


@pytest.mark.parametrize(
    ("settings", "reach"),
    [
        ({"size": "14x9", "radius": 4, "max_frequency": 2}, 4),
        ({"size": "30x30", "radius": 1, "closed": 0.5}, 1),
        ({"size": "16x9", "radius": 50}, 15),
        ({"maze": "medium", "radius": 6}, 6),
    ],
)
def test_it_sees_what_a_strategy_sees(make: Make, settings: dict[str, Any], reach: int) -> None:
    env = make(TIMING, max_turns=40, **settings)
    actions = random_actions(env, 40)
    observations, result = play(env, 5, actions)
    assert result["outcome"] == "turn-limit"
    assert any(each["start"].any() for each in observations)

    # With one turn more, the probe also sees what the last observation shows.
    Path("probe.lua").write_text(PROBE % (",".join(map(str, actions)), reach))
    flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in settings.items())
    ran = run_minos(f"run probe.lua -s 5 --max-turns 41 --json {flags}")
    keys = ["turn", "start", "target_visible", "target", "doors"]
    assert sorted(observations[0]) == sorted(keys)
    seen = [np.concatenate([each[key].ravel() for key in keys]).tolist() for each in observations]
    assert seen == printed_numbers(ran.stderr)
    assert result["par"] == json.loads(ran.stdout)["par"]


def test_arriving_ends_the_episode_even_on_the_last_turn(make: Make) -> None:
    doors = [[[0, 0, 3, 0]], [[1, 0, 0, 0]]]
    corridor = {"frequencies": doors, "start_pos": [0, 0], "end_pos": [1, 0]}
    Path("corridor.json").write_text(json.dumps(corridor))
    env = make(TIMING, maze=Path("corridor.json"), max_turns=3)
    observations, result = play(env, 0, [RIGHT, WAIT, np.int64(RIGHT)])
    assert result == {"outcome": "reached", "turns": 3, "par": 3}
    assert [each["target"].tolist() for each in observations] == [[1, 0]] * 3 + [[0, 0]]
    env.save_replay("game.minos")
    assert minos_json("verify game.minos")["valid"]


@pytest.mark.parametrize("action", [-1, 5, 256, 2**70, 1.0, "LEFT", None, [1]])
def test_a_bad_action_spends_no_turn(make: Make, action: object) -> None:
    env = make(TIMING, size="9x9")
    env.reset(seed=0)
    with pytest.raises(ValueError, match=r"or 4 \(wait\), not"):
        env.step(action)
    assert env.step(WAIT)[0]["turn"] == 2


def test_the_periods_are_the_notebook_s(make: Make) -> None:
    env = make(TIMING, size="9x9", radius=3, max_turns=30, periods=True)
    actions = random_actions(env, 30)
    observations, _ = play(env, 5, actions)
    probe = PROBE.replace("door(dx", "door_period(dx")
    Path("probe.lua").write_text(probe % (",".join(map(str, actions)), 3))
    ran = run_minos("run probe.lua -s 5 --max-turns 31 --size 9x9 -r 3")
    printed = [line[6:] for line in printed_numbers(ran.stderr)]
    assert [each["periods"].ravel().tolist() for each in observations] == printed
    assert set(printed[-1]) == set(range(-1, 6))
