import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import unolab.gymnasium
import unolab.pettingzoo

PRESETS = ["classic", "classic112", "super", "extreme", "no_mercy"]
# PettingZoo spares only its own environments these remarks on an observation with an action mask.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (space for each agent|is not a NumPy array)")


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("rules", PRESETS)
def test_every_preset_passes_the_checkers(rules, players):
    api_test(unolab.pettingzoo.env(rules=rules, players=players), num_cycles=300)
    seed_test(lambda: unolab.pettingzoo.env(rules=rules, players=players), num_cycles=100)
    check_env(gymnasium.make("unolab/Uno-v0", rules=rules, players=players).unwrapped)


def test_further_rules_pass_the_checkers_of_pettingzoo(table):
    api_test(unolab.pettingzoo.env(**table), num_cycles=300)
    seed_test(lambda: unolab.pettingzoo.env(**table), num_cycles=100)


def test_pettingzoo_pays_the_winners(table, assert_replays):
    env, paid = unolab.pettingzoo.env(**table, render_mode="ansi"), {}
    with pytest.raises(ValueError, match="call reset"):
        env.last()
    env.reset(seed=1)
    with pytest.raises(ValueError, match="not legal"):
        env.step(int(env.last()[0]["action_mask"].argmin()))
    assert env.state() in env.state_space
    assert "Legal: " in env.render()
    env = pickle.loads(pickle.dumps(env))
    for agent in env.agent_iter():
        observation, paid[agent], terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else observation["action_mask"].argmax())
    assert tuple(paid[agent] for agent in env.possible_agents) == env.game.outcome.payoffs
    assert_replays([env.game.record()])


def test_single_and_vector_play_the_same_games(table, assert_replays):
    single = gymnasium.make("unolab/Uno-v0", **table, records=True).unwrapped
    vector = gymnasium.make_vec("unolab/Uno-v0", num_envs=1, **table)
    assert vector.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.SAME_STEP
    (observation, _), (observations, _), records = single.reset(seed=2), vector.reset(seed=2), []
    while len(records) < 3:
        np.testing.assert_array_equal(observation, observations[0])
        assert observations in vector.observation_space
        observation, *result, info = single.step(single.action_masks().argmax())
        observations, *results, infos = vector.step(vector.action_masks().argmax(axis=1))
        assert result == [array[0] for array in results]
        if "record" in info:
            np.testing.assert_array_equal(observation, infos["final_obs"][0])
            records.append(info["record"])
            observation, _ = single.reset()
    assert_replays(records)


def test_an_illegal_action_loses_or_raises():
    lenient, strict = unolab.gymnasium.UnoEnv(), unolab.gymnasium.UnoEnv(on_illegal="raise")
    with pytest.raises(ValueError, match="call reset"):
        lenient.step(0)
    illegal = [env.reset(seed=0)[1]["action_mask"].argmin() for env in (lenient, strict)]
    _, reward, terminated, _, info = lenient.step(illegal[0])
    assert (reward, terminated, info["illegal"]) == (0, True, True)
    with pytest.raises(ValueError, match="not legal"):
        strict.step(illegal[1])
