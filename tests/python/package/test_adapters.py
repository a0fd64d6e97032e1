import copy
import json
import os
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers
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
    vector = gymnasium.make_vec("unolab/Uno-v0", num_envs=1, **table, autoreset_mode="SameStep")
    assert vector.metadata["autoreset_mode"] is vector.autoreset_mode is AutoresetMode.SAME_STEP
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


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_restarts_as_gymnasiums_own_does(table, mode, limit):
    make = {"id": "unolab/Uno-v0", "max_episode_steps": limit, "hidden_state": True, "seed": 7, **table}
    own = gymnasium.make_vec(**make, autoreset_mode=mode)
    sync = gymnasium.make_vec(**make, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    np.testing.assert_array_equal(own.reset()[0], sync.reset()[0])
    endings = 0
    while endings < 4:
        actions = own.action_masks().argmax(axis=1)
        (*got, info), (*wanted, theirs) = own.step(actions), sync.step(actions)
        np.testing.assert_equal(got, wanted)
        if is_over := (got[2] | got[3])[0]:
            endings += 1
            if mode is AutoresetMode.SAME_STEP:
                np.testing.assert_array_equal(info["final_obs"][0], theirs["final_obs"][0])
            elif mode is AutoresetMode.NEXT_STEP:
                assert info["action_mask"].all()
            else:
                with pytest.raises(ValueError, match="game 0 is over"):
                    own.step(actions)
                own_start, start = (
                    env.reset(options={"reset_mask": np.array([True])}) for env in (own, sync)
                )
                np.testing.assert_equal(own_start, start)
        if not is_over or mode is AutoresetMode.SAME_STEP:
            for key in ("action_mask", "hidden_state"):
                np.testing.assert_array_equal(info[key], theirs[key])
        # As TorchRL does.
        info["action_mask"][:] = 0


def test_rows_restart_apart_from_each_other():
    games = {}
    for mode in AutoresetMode:
        env = gymnasium.make_vec("unolab/Uno-v0", 5, seed=1, max_episode_steps=20, autoreset_mode=mode)
        env.reset()
        ends = [[] for _ in range(5)]
        while min(map(len, ends)) < 4:
            observations, rewards, terminated, truncated, info = env.step(env.action_masks().argmax(axis=1))
            for row in np.flatnonzero(terminated | truncated):
                ends[row].append((info.get("final_obs", observations)[row].tolist(), rewards[row]))
            if mode is AutoresetMode.DISABLED:
                env.reset(options={"reset_mask": terminated | truncated})
        games[mode] = [row[:4] for row in ends]
    assert games[AutoresetMode.NEXT_STEP] == games[AutoresetMode.SAME_STEP] == games[AutoresetMode.DISABLED]


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.NormalizeObservation,
        wrappers.FlattenObservation,
        wrappers.RecordEpisodeStatistics,
        lambda env: wrappers.DtypeObservation(env, np.float32),
        lambda env: wrappers.TransformObservation(env, lambda observations: observations // 2),
    ],
)
def test_the_default_vector_suits_gymnasiums_wrappers(wrap):
    env, endings = wrap(gymnasium.make_vec("unolab/Uno-v0", 4, seed=0)), 0
    env.reset()
    for _ in range(60):
        observations, _, terminated, _, _ = env.step(env.unwrapped.action_masks().argmax(axis=1))
        assert observations in env.observation_space
        endings += terminated.sum()
    assert endings >= 4


@pytest.mark.parametrize("kind", ["vector_entry_point", "sync"])
def test_every_vector_gives_a_record_of_each_game(kind, assert_replays):
    # Games end together, with and without a winner or an attack.
    rules = {"hand_size": 2, "max_turns": 6, "draw_stacking": "any"}
    env = wrappers.DictInfoToList(gymnasium.make_vec("unolab/Uno-v0", 32, kind, records=True, set=rules))
    (_, infos), records, rng = env.reset(seed=0), [], np.random.default_rng(0)
    for _ in range(60):
        actions = [info["action_mask"].argmax() if rng.random() < 0.7 else 0 for info in infos]
        _, rewards, terminated, truncated, infos = env.step(np.array(actions))
        assert ["record" in info for info in infos] == (terminated | truncated).tolist()
        for row in np.flatnonzero(terminated | truncated):
            record = json.loads(json.dumps(infos[row]["record"], default=np.generic.item))
            assert rewards[row] == (record["state"].get("winner") == record["bots"].index("caller"))
            records.append(record)
    assert {record["state"].get("end") for record in records} == {"won", "turn_limit", None}
    assert_replays(records)


def first_observation(env, seed=None):
    start = env.reset(seed=seed)
    return (env.last()[0]["observation"] if start is None else start[0]).tobytes()


def in_fork(job):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(writer, job())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return answer


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("resets", [0, 1])
@pytest.mark.parametrize(
    "make", [unolab.pettingzoo.env, unolab.gymnasium.UnoEnv, unolab.gymnasium.UnoVectorEnv]
)
def test_copies_deal_alike_only_after_a_seed(make, resets):
    def next_deals(env):
        others = [copy.deepcopy(env), copy.deepcopy(env), *pickle.loads(pickle.dumps([env])), env]
        return {in_fork(lambda: first_observation(env)) for _ in range(2)} | set(
            map(first_observation, others)
        )

    env = make()
    for _ in range(resets):
        env.reset()
    assert len(next_deals(env)) == 6
    env.reset(seed=3)
    assert len(next_deals(env)) == 1


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_seed_can_be_given_at_the_start(make):
    early, late = make("unolab/Uno-v0", seed=7), make("unolab/Uno-v0", seed=8)
    assert first_observation(early) == first_observation(late, seed=7)
    assert first_observation(early) == first_observation(late) != first_observation(late, seed=7)


@pytest.mark.parametrize(
    "keywords", [{"autoreset_mode": "soon"}, {"max_episode_steps": 0}, {"seed": -1}, {"render_mode": "png"}]
)
def test_bad_settings_of_the_vector_are_refused(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        gymnasium.make_vec("unolab/Uno-v0", **keywords)


def test_every_adapter_draws_the_same_table(table):
    single = gymnasium.make("unolab/Uno-v0", **table, render_mode="rgb_array")
    vector = gymnasium.make_vec("unolab/Uno-v0", **table, render_mode="rgb_array")
    single.reset(seed=1), vector.reset(seed=1)
    frames, is_over = [single.render()], False
    while not is_over:
        action = single.unwrapped.action_masks().argmax()
        is_over = any(single.step(action)[2:4])
        vector.step([action])
        frames.append(single.render())
        np.testing.assert_array_equal(frames[-1], vector.render()[0])
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((480, 640, 3), "uint8")}
    assert len({frame.tobytes() for frame in frames}) > 0.9 * len(frames)


def test_a_picture_shows_no_hidden_card_and_fits_any_table():
    rules = {"hand_size": 30, "decks": 4, "jump_in": "adds"}
    env = unolab.pettingzoo.env(players=10, set=rules, render_mode="rgb_array")
    env.reset(seed=0)
    for seed in range(5):
        picture, env.game = env.render(), env.game.resample(env.game.to_act, seed)
        np.testing.assert_array_equal(env.render(), picture)
        env.step(env.game.legal()[0])
        assert (env.render() != picture).any()
