"""`gymnasium.make_vec` gives Minos's own vector, which plays as Gymnasium's would."""

import copy
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from support import DYNALAB, TIMING, minos_json

from minos.gym import MinosVectorEnv

# Episodes end on different steps, and in both ways.
GAMES = [
    (TIMING, {"size": "3x2", "radius": 1, "max_frequency": 2, "max_turns": 9, "periods": True}),
    (TIMING, {"maze": ["easy", "medium"], "radius": 5, "max_turns": 7}),
    (DYNALAB, {"keeper": ["dice", "switch"], "size": 3, "max_turns": 4}),
]


@pytest.mark.parametrize(("name", "settings"), GAMES)
def test_its_episodes_are_those_of_as_many_single_environments(
    name: str, settings: dict[str, Any]
) -> None:
    settings = {**settings, "render_mode": "rgb_array"}
    with (
        closing(gymnasium.make_vec(name, 4, **settings)) as own,
        closing(gymnasium.make_vec(name, 4, "sync", **settings)) as singles,
    ):
        assert isinstance(own, MinosVectorEnv)
        assert own.observation_space == singles.observation_space
        assert own.action_space == singles.action_space
        own.action_space.seed(1)
        endings = 0
        for seed, mask in [(7, None), (None, None), ([3, None, 9, 1], [True, True, False, True])]:
            options = [mask and {"reset_mask": np.array(mask)} for _ in range(2)]
            first = own.reset(seed=seed, options=options[0])
            assert data_equivalence(first, singles.reset(seed=seed, options=options[1]), exact=True)
            for _ in range(40):
                actions = own.action_space.sample()
                step = own.step(actions)
                assert data_equivalence(step, singles.step(actions), exact=True)
                endings += (step[2] | step[3]).sum()
        assert endings > 20
        assert data_equivalence(own.render(), singles.render(), exact=True)


def test_an_observation_is_not_changed_by_later_steps_and_a_replay_verifies() -> None:
    with closing(gymnasium.make_vec(TIMING, 3, size="9x9")) as envs:
        first, _ = envs.reset(seed=0)
        envs.step([4, 4, 4])
        assert first["turn"].tolist() == [[1]] * 3
        envs.save_replay(1, "game.minos")
        assert envs.step([4, 4, 4])[0]["turn"].tolist() == [[3], [1], [3]]
    assert minos_json("verify game.minos")["valid"]


def test_mistakes_are_refused_and_spend_no_turn() -> None:
    with closing(gymnasium.make_vec(TIMING, 2, size="9x9")) as envs:
        with pytest.raises(ResetNeeded):
            envs.step([0, 0])
        envs.reset(seed=0)
        for actions in ([0], [0, 5], [-1, 0], [0.0, 1.0], None):
            with pytest.raises(ValueError, match="from 0 to 4"):
                envs.step(actions)
        with pytest.raises(ValueError, match="needs 2 values"):
            envs.reset(seed=[1])
        with pytest.raises(TypeError, match="cannot be copied"):
            copy.deepcopy(envs)
        assert envs.step([4, 4])[0]["turn"].tolist() == [[2], [2]]
    with pytest.raises(ValueError, match="limit of 1GiB"):
        gymnasium.make_vec(TIMING, 100_000, radius=99)
