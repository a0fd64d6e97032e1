import copy
import multiprocessing
import os
import pickle
import signal
import threading

import numpy as np
import pytest

import unolab

ARRAYS = ["observation", "action_mask", "seat", "game", "rewards", "reward", "terminated", "truncated"]


def any_legal(step, seed=0):
    return (np.random.default_rng(seed).random(step.action_mask.shape) + step.action_mask).argmax(axis=1)


def assert_same(step, other):
    for name in [*ARRAYS, "final_observation"]:
        np.testing.assert_array_equal(getattr(step, name), getattr(other, name), err_msg=name)


@pytest.mark.parametrize("opponents", [None, ["greedy:forget_uno=0.5"]])
def test_steps_agree_with_their_records(table, opponents, assert_replays):
    env = unolab.Env(**table, num_envs=16, opponents=opponents, records=True, hidden_state=True)
    step, records, seats = env.reset(), [], set()
    for turn in range(400):
        before, step = step, env.step(any_legal(step, turn))
        ended = step.terminated | step.truncated
        assert step.observation.shape == (16, len(env.features))
        assert (step.action_mask.sum(axis=1) >= 2).all()
        assert ((step.game != before.game) == ended).all()
        assert (step.final_observation.any(axis=1) == ended).all()
        assert (step.final_observations[np.arange(16), before.seat] == step.final_observation).all()
        assert not step.rewards[~ended].any()
        assert (step.reward == step.rewards[np.arange(16), before.seat]).all()
        assert opponents is None or (step.seat == before.seat)[~ended].all()
        states = {record["game"]: record["state"] for record in step.records}
        for row in np.flatnonzero(ended):
            state = states[before.game[row]]
            assert step.truncated[row] == (state["end"] == "turn_limit")
            assert step.rewards[row].any() == (state["end"] == "won")
            assert state["winner"] is None or step.rewards[row, state["winner"]] == 1
        records += step.records
        seats |= set(step.seat)
    assert seats == set(range(table["players"]))
    assert_replays(records)
    game, seat = env.game(3), step.seat[3]
    assert game.to_act == seat
    np.testing.assert_array_equal(game.observation(seat), step.observation[3])
    np.testing.assert_array_equal(game.hidden_state(seat), step.hidden_state[3])


def test_threads_copies_and_pickles_give_the_same_steps(table):
    env, threaded = (unolab.Env(**table, num_envs=260, opponents="network", threads=n) for n in (1, 3))
    step = env.reset()
    assert_same(step, pickle.loads(pickle.dumps(threaded)).reset())
    others = [threaded]
    threaded.reset()
    for turn in range(30):
        if turn == 12:
            others += [pickle.loads(pickle.dumps(env)), copy.copy(env), copy.deepcopy(env)]
            np.testing.assert_array_equal(others[1].observe().observation, step.observation)
        actions = any_legal(step, turn)
        step = env.step(actions)
        for other in others:
            assert_same(step, other.step(actions))


def test_stored_pickles_go_on(project):
    stored = pickle.loads((project / "tests/samples/python/games.pickle").read_bytes())
    game = stored["game"]
    assert (game.record()["cards"], game.legal()) == (stored["cards"], stored["legal"])
    step = stored["env"].step(stored["actions"])
    assert step.observation.tolist() == stored["observation"]


def test_a_seed_restarts_the_games_and_a_plain_reset_moves_on():
    env = unolab.Env(num_envs=4, opponents="greedy", seed=5)
    first, second = env.reset(), env.reset()
    assert (first.game.tolist(), second.game.tolist()) == ([0, 1, 2, 3], [4, 5, 6, 7])
    assert_same(first, env.reset(seed=5))
    fresh = [unolab.Env(num_envs=4, seed=None).reset().observation.tolist() for _ in range(2)]
    assert fresh[0] != fresh[1]


def test_opponents_change_only_between_games():
    env = unolab.Env(num_envs=8, opponents=["random"], records=True)
    step, bots = env.reset(), {}
    env.opponents = ["greedy"]
    for turn in range(200):
        step = env.step(any_legal(step, turn))
        bots |= {record["game"]: set(record["bots"]) for record in step.records}
    assert len(bots) > 16
    assert bots == {game: {"caller", "random" if game < 8 else "greedy"} for game in bots}


@pytest.mark.parametrize(("partner", "team"), [(None, "greedy"), ("random", "random"), ("self", "caller")])
def test_the_partner_can_be_chosen(partner, team):
    env = unolab.Env(set={"teams": 2, "max_turns": 8}, opponents="greedy", partner=partner, records=True)
    step = env.reset()
    while not step.records:
        step = env.step(any_legal(step))
    bots = step.records[0]["bots"]
    assert bots[(bots.index("caller") + 2) % 4] == team


def test_names_depend_only_on_the_deck_and_the_seats():
    plain = unolab.Env("classic", 4)
    changed = unolab.Env("classic", 4, set={"teams": 2, "match_to": 500, "jump_in": "adds", "sets": True})
    assert (plain.actions, plain.features) == (changed.actions, changed.features)
    assert len(set(plain.features)) == len(plain.features)
    assert plain.encoding == unolab.ENCODING_VERSION == 1


def test_buffers_are_used_only_when_given():
    env, twin = (unolab.Env(num_envs=8, opponents="random") for _ in range(2))
    buffer = np.full((8, len(env.features)), 99, np.uint8)
    first, reused = env.reset(), twin.reset(out={"observation": buffer})
    step, kept = first, first.observation.copy()
    for turn in range(60):
        actions = any_legal(step, turn)
        step = env.step(actions)
        assert twin.step(actions, out=reused).observation is buffer
        assert_same(step, reused)
    np.testing.assert_array_equal(first.observation, kept)


def test_bad_steps_name_the_fault_and_change_nothing():
    env = unolab.Env(num_envs=4, opponents="greedy")
    with pytest.raises(ValueError, match="call reset"):
        env.step([0] * 4)
    step = env.reset()
    good, before, shared = any_legal(step), pickle.dumps(env), np.zeros(4, bool)
    for actions, out, message in [
        (
            [*good[:2], env.actions.index("accept") - 2, good[3]],
            None,
            r"game 2: action \d+ \(seat-1\) is not legal",
        ),
        ([*good[:3], -1], None, "game 3: there is no action -1"),
        ([*good[:3], 1 << 70], None, "one integer for each game"),
        (good[:3], None, r"shape \(4,\), found int64 \(3,\)"),
        (good[:, None], None, r"found int64 \(4, 1\)"),
        (good.astype(float), None, "found float64"),
        (None, None, "one integer for each game"),
        ([[1], [2, 3]], None, "one integer for each game"),
        (good, {"observation": step.observation.astype(float)}, "`observation` must be"),
        (good, {"observation": np.asfortranarray(step.observation)}, "another order"),
        (good, {"terminated": shared, "truncated": shared}, "overlaps"),
        (good, {"rewords": step.rewards}, "no array `rewords`"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.step(actions, out=out)
        assert pickle.dumps(env) == before
    env.step(good.astype(np.uint8)[::-1][::-1])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"rules": "clasic"}, "classic"),
        ({"rules": 3}, "rules: expected a name"),
        ({"players": 11}, "players: expected a whole number from 2 to 10"),
        ({"num_envs": 0}, "num_envs"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
        ({"opponents": []}, "empty"),
        ({"opponents": ["gredy"]}, "greedy"),
        ({"opponents": ["greedy"] * 2, "players": 2}, "2 opponents do not fit 1 other seat"),
        ({"set": {"decks": 99}}, "decks"),
        ({"set": ["decks=2"]}, "set: expected a dict"),
        ({"set": {"teams": 2}, "players": 3}, "equal teams"),
        ({"encoding": 3}, "encoding"),
    ],
)
def test_bad_settings_are_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        unolab.Env(**keywords)


def test_rules_that_leave_no_choice_are_refused():
    no_choice = {"hand_size": 1, "must_play": True, "max_turns": 1, "copies": {"wild": 0, "wild4": 0}}
    with pytest.raises(ValueError, match="before the caller had a choice"):
        unolab.Env(set=no_choice, opponents="random").reset()


def test_an_external_bot_plays_and_is_not_started_thousands_of_times(project, assert_replays):
    bot = project / "strategies/python-bot.toml"
    with pytest.raises(ValueError, match="lower num_envs"):
        unolab.Env(num_envs=100, opponents=[bot])
    env = unolab.Env(opponents=[bot], records=True)
    step = env.reset()
    while not step.records:
        step = env.step(any_legal(step))
    assert_replays(step.records)


def test_ctrl_c_stops_a_step_and_changes_nothing():
    env = unolab.Env(num_envs=64, opponents="mcts:iterations=10m:confidence=1000")
    before = pickle.dumps(env)
    # The timer runs only if the call has released the GIL.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        env.reset()
    assert pickle.dumps(env) == before


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_step():
    env = unolab.Env(num_envs=512, opponents="random", threads=2)
    child = multiprocessing.get_context("fork").Process(target=env.step, args=[any_legal(env.reset())])
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
