"""What holds for both environments."""

import copy
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from support import DYNALAB, REPOSITORY, TIMING, Env, Make, play, random_actions, run_minos

PRESETS = ["newcomer", "classic", "deduction", "hunter", "stepwise", "hardcore"]
# In each of these, chance decides what is seen, and random actions do not end the game early.
SHORT_GAMES = {
    TIMING: {"size": "40x30", "radius": 3, "max_turns": 12},
    DYNALAB: {"keeper": "dice", "preset": "deduction", "max_turns": 12},
}


@pytest.fixture(params=SHORT_GAMES)
def env(make: Make, request: pytest.FixtureRequest) -> Env:
    return make(request.param, **SHORT_GAMES[request.param])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (TIMING, {}),
        (TIMING, {"maze": "easy", "radius": 5}),
        (TIMING, {"size": "2x1", "radius": 1_000_000}),
        (DYNALAB, {}),
        (DYNALAB, {"runner_memory": False}),
        *((DYNALAB, {"preset": preset}) for preset in PRESETS),
    ],
)
@pytest.mark.filterwarnings("error")
def test_check_env_has_no_complaint(make: Make, name: str, settings: dict[str, Any]) -> None:
    check_env(make(name, **settings))


def test_a_seed_fixes_its_episode_and_those_after_it(env: Env) -> None:
    actions = random_actions(env, 12)
    first, again, other = (
        [play(env, each, actions) for each in (seed, None, None)] for seed in (7, 7, 8)
    )
    assert data_equivalence(first, again, exact=True)
    assert not data_equivalence(first[0], other[0])
    assert not data_equivalence(first[1], other[1])
    assert not data_equivalence(first[1], first[2])


def test_a_copy_has_the_same_settings(env: Env) -> None:
    actions = random_actions(env, 12)
    with pickle.loads(pickle.dumps(env)) as twin:
        assert data_equivalence(play(twin, 7, actions), play(env, 7, actions), exact=True)


def test_a_copy_keeps_its_position_and_goes_its_own_way(env: Env) -> None:
    actions = random_actions(env, 12)
    play(env, 7, actions[:5])
    with copy.deepcopy(env) as twin, copy.deepcopy(env) as other:
        other.step(actions[0])
        for action in actions[5:]:
            assert data_equivalence(twin.step(action), env.step(action), exact=True)
        assert data_equivalence(twin.reset(), env.reset(), exact=True)


def test_a_copy_that_would_be_another_game_is_refused(make: Make) -> None:
    run_minos("map new --size 5x5 -o mine.json")
    Path("keeper.py").write_text("def transform(): pass")
    walker, runner = make(TIMING, maze="mine.json"), make(DYNALAB, keeper="keeper.py")
    for env in (walker, runner):
        env.reset()
    run_minos("map new --size 5x5 -s 1 -o mine.json")
    with pytest.raises(ValueError, match="has changed"):
        copy.deepcopy(walker)
    with pytest.raises(TypeError, match="Python keeper"):
        copy.deepcopy(runner)
    assert runner.step([])[0]["turn"] == 2


@pytest.mark.parametrize(
    ("name", "settings", "key"),
    [
        (TIMING, {"maze": ["easy", "medium"]}, "map"),
        (DYNALAB, {"keeper": ["rows", "rain"]}, "keeper"),
    ],
)
def test_each_episode_draws_from_a_list(
    make: Make, name: str, settings: dict[str, list[str]], key: str
) -> None:
    env = make(name, max_turns=1, **settings)
    action = 4 if name == TIMING else []
    drawn = [play(env, seed % 10, [action])[1][key] for seed in range(20)]
    assert [set(drawn)] == [set(each) for each in settings.values()]
    assert drawn[:10] == drawn[10:]


@pytest.mark.parametrize(
    ("name", "settings"), [*SHORT_GAMES.items(), (DYNALAB, {"preset": "hardcore"})]
)
def test_a_picture_follows_the_game(make: Make, name: str, settings: dict[str, Any]) -> None:
    env = make(name, render_mode="rgb_array", **settings)
    env.reset(seed=1)
    first = env.render()
    env.step(random_actions(env, 1)[0])
    assert (first.dtype, first.ndim, first.shape[2]) == ("uint8", 3, 3)
    assert first.shape == env.render().shape
    assert (first != env.render()).any()


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("name", SHORT_GAMES)
def test_vectors_play_past_the_end_of_an_episode(name: str, mode: str) -> None:
    settings: dict[str, Any] = SHORT_GAMES[name]
    envs = gymnasium.make_vec(name, 2, mode, **settings)
    envs.reset(seed=7)
    envs.action_space.seed(1)
    turns = [envs.step(envs.action_space.sample())[0]["turn"].tolist() for _ in range(14)]
    envs.close()
    assert turns[-3:] == [[[13], [13]], [[1], [1]], [[2], [2]]]


@pytest.mark.parametrize("steps", [0, 5, 12])
def test_a_saved_episode_verifies_whether_or_not_it_is_over(env: Env, steps: int) -> None:
    play(env, 7, random_actions(env, steps))
    env.save_replay("épisode 1.minos")
    assert "is a true replay" in run_minos("verify 'épisode 1.minos'").stdout
    with pytest.raises(ResetNeeded):
        env.step(env.action_space.sample())


def test_a_replay_that_cannot_be_saved_loses_nothing(env: Env) -> None:
    with pytest.raises(OSError, match="no episode has been played"):
        env.save_replay("game.minos")
    play(env, 7, random_actions(env, 12))
    Path("notes.txt").write_text("mine")
    with pytest.raises(OSError, match=r"notes\.txt: the replay would replace"):
        env.save_replay("notes.txt")
    with pytest.raises(OSError, match="no such file or folder"):
        env.save_replay("nowhere/game.minos")
    env.save_replay("game.minos")
    assert Path("notes.txt").read_text() == "mine"
    assert run_minos("verify game.minos").returncode == 0


def test_a_replay_s_path_starts_from_the_present_folder(
    env: Env, monkeypatch: pytest.MonkeyPatch
) -> None:
    env.reset()
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    env.save_replay(Path("game.minos"))
    assert Path("game.minos").exists()


def test_a_step_needs_an_episode(env: Env) -> None:
    actions = random_actions(env, 12)
    with pytest.raises(ResetNeeded):
        env.step(actions[0])
    assert play(env, 7, actions)[1]["outcome"] == "turn-limit"
    with pytest.raises(ResetNeeded):
        env.step(actions[0])
    env.reset()
    env.close()
    with pytest.raises(ResetNeeded):
        env.step(actions[0])


def test_reset_takes_no_options(env: Env) -> None:
    with pytest.raises(ValueError, match="radius"):
        env.reset(options={"radius": 3})


@pytest.mark.parametrize(
    ("name", "settings", "phrase"),
    [
        (TIMING, {"radius": 0}, "'0' for '--radius"),
        (TIMING, {"radius": -1}, "'-1' for '--radius"),
        (TIMING, {"radius": 2.5}, "'2.5' for '--radius"),
        (TIMING, {"size": "wide"}, "'wide' for '--size"),
        (TIMING, {"max_turns": 0}, "max_turns must be from 1"),
        (TIMING, {"maze": "gone.json"}, "gone.json: there is no such file"),
        (TIMING, {"maze": "easy", "size": "9x9"}, "this map has its own size"),
        (TIMING, {"render_mode": "ansi"}, "save_replay"),
        (TIMING, {"maze": []}, "cannot be empty"),
        (DYNALAB, {"keeper": "rowz"}, "did you mean `rows`"),
        (DYNALAB, {"keeper": "--help"}, "--help"),
        (DYNALAB, {"preset": "deducton"}, "deduction"),
        (DYNALAB, {"sise": 5}, "similar argument exists: '--size'"),
        (DYNALAB, {"dimensions": 9}, "dimensions"),
        (DYNALAB, {"step_fuel": "lots"}, "not an amount"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_a_bad_setting_is_named(name: str, settings: dict[str, Any], phrase: str) -> None:
    with pytest.raises(ValueError, match=phrase) as raised:
        gymnasium.make(name, **settings)
    assert "Usage" not in str(raised.value)


def test_the_example_learns() -> None:
    example = REPOSITORY / "scripts/python/examples/learn_to_walk.py"
    lines = subprocess.check_output([sys.executable, example], text=True).splitlines()
    before, after = (int(line.split(" turns")[0].split()[-1]) for line in lines[:2])
    assert after < before / 3
    assert run_minos("verify learnt.minos").returncode == 0
    standings = json.loads(Path("learnt-results/standings.json").read_text())["standings"]
    (learnt,) = (line for line in standings if line["entry"] == "learnt")
    assert (learnt["faults"], learnt["arrived"] > 3) == (0, True)


def test_the_manual_s_python_runs() -> None:
    page = (REPOSITORY / "docs/python.md").read_text()
    script = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    subprocess.run([sys.executable, "-W", "error", "-c", script], check=True)
    assert run_minos("verify episode.minos").returncode == 0
