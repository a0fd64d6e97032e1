"""Python policies as bots."""

import copy
import gc
import json
import pickle
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

import unolab

pytestmark = pytest.mark.filterwarnings("ignore")
POLICY = """
import hashlib
import numpy as np

def hashed(observations, masks):
    # Any change to an observation changes the game.
    hashes = [hashlib.shake_128(row.tobytes()).digest(masks.shape[1]) for row in observations]
    scores = [np.frombuffer(it, np.uint8) for it in hashes]
    return np.where(masks, 1.0 + np.array(scores) + 200 * (np.arange(masks.shape[1]) < 54), 0).argmax(axis=1)

seen = {}

def remembering(batch):
    # It depends on each earlier observation of its seat, on its seed, and on every card of its game.
    rows = []
    for row, slot in enumerate(batch.slot):
        game = batch.game(row)
        earlier = str(batch.seed[row]).encode() if batch.first[row] else seen[slot]
        known = batch.observation[row].tobytes() + game.hidden_state(game.to_act).tobytes()
        seen[slot] = hashlib.sha256(earlier + known).digest()
        rows.append(np.frombuffer(seen[slot], np.uint8))
    return hashed(rows, batch.action_mask)
"""
policies = {}
exec(POLICY, policies)
hashed, remembering = policies["hashed"], policies["remembering"]


def lowest(observations, masks):
    return masks.argmax(axis=1)


def games_of(bots, table, **flags):
    table = table | {"set": {"max_turns": 120} | table.get("set", {})}
    unolab.run(
        bots=bots, **table, games=flags.pop("games", 24), record="g.jsonl", out="out", force=True, **flags
    )
    return [json.loads(line) for line in Path("g.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("policy", ["hashed", "remembering"])
def test_the_games_depend_on_no_thread_batch_size_or_process(table, policy):
    batch = policy == "remembering"
    serving = f"import unolab\nunolab.serve(unolab.Bot({policy}, batch={batch}))"
    Path("mine.py").write_text(POLICY + serving)
    Path("mine.toml").write_text(f"command = [{json.dumps(sys.executable)}, 'mine.py']\nencoding = 1\n")
    mistakes = {"set": table.get("set", {}) | {"bot.0.mistakes": 0.1}}
    served = games_of(["mine.toml", "casual"], table | mistakes, threads=1, games=8)
    for threads, batch_size in [(1, 1024), (3, 5)]:
        mine = unolab.Bot(policies[policy], "mine", batch=batch, batch_size=batch_size)
        assert games_of([mine, "casual"], table | mistakes, threads=threads, games=8) == served


def test_a_bot_goes_wherever_one_is_named(command):
    mine, other = unolab.Bot(lowest, "mine", stateless=True), unolab.Bot(hashed, "mine")
    results = unolab.tournament(bots=[mine, other, "greedy"], games=40, out="t")
    assert set(results.ratings.bot) == {"mine", "mine #2", "greedy"}
    compared = unolab.compare(vary={"hand_size": [7, 5]}, skill=["greedy", mine], panel=[mine], games=40)
    assert "mine" in set(compared.panel.bot)
    varied = unolab.compare(vary={"bot.0": [mine, "random"]}, players=2, skill="off", games=40)
    assert {"mine", "random"} <= set(varied.bots.bot)
    found = unolab.design(vary={"hand_size": [3, 4]}, bots=[mine], want={"turns_mean": (1, 500)}, games=2000)
    assert found.best is not None
    game = unolab.Game()
    assert game.ask(mine).action == game.actions[game.action_mask().argmax()]
    assert game.ask(unolab.Bot(remembering, batch=True)).action in game.legal()
    (chunk,) = unolab.self_play(bots=[mine, "greedy"], games=20, hidden_state=True)
    own = chunk.bot == chunk.bots.index("mine")
    assert (chunk.action[own] == chunk.mask[own].argmax(axis=1)).all() and 0.3 < own.mean() < 0.7
    assert chunk.hidden_state.shape == (len(chunk), len(chunk.hidden_features))
    env = unolab.Env(set={"teams": 2}, num_envs=3, opponents=["greedy"], partner=mine)
    assert env.reset().opponents.tolist() == [["greedy", "mine", "greedy"]] * 3

    assert command("report", "t").returncode == 0
    refused = command("run", "--resume", "--out", "t", "--games", 80)
    assert refused.returncode == 2 and "`Bot`" in refused.stderr


def test_shards_of_a_study_with_a_bot_merge_without_it(command):
    study = {"bots": [unolab.Bot(hashed), "greedy"], "games": 60}
    for shard in ("1/2", "2/2"):
        unolab.tournament(**study, shard=shard, out=shard[0])
    assert command("merge", "1", "2", "--out", "both").returncode == 0
    assert unolab.load("both").matchups.equals(unolab.tournament(**study).matchups)


def test_only_a_stateless_bot_meets_a_deal_twice():
    for stateless, deals in [(True, 10), (False, 20)]:
        unolab.tournament(
            bots=[unolab.Bot(lowest, stateless=stateless), "greedy"], games=20, record=f"{deals}.jsonl"
        )
        records = map(json.loads, Path(f"{deals}.jsonl").read_text().splitlines())
        assert len({tuple(record["cards"][:14]) for record in records}) == deals


def test_evaluate_gives_the_games_of_a_run_to_a_bot_with_memory():
    bot = unolab.Bot(remembering, "mine", batch=True)
    score = unolab.evaluate(bot, games=60, seed=3, num_envs=7)
    assert score.wins == unolab.run(bots=[bot, "greedy"], games=60, seed=3).bots.wins[0]


def test_a_policy_runs_on_the_callers_thread():
    threads = set()

    def policy(observations, masks):
        threads.add(threading.get_ident())
        return masks.argmax(axis=1)

    bot = unolab.Bot(policy)
    unolab.run(bots=[bot], games=200, threads=3)
    list(unolab.self_play(bots=[bot], games=20, threads=3))
    unolab.Env(num_envs=300, opponents=[bot, "mcts:iterations=2"], threads=3).reset()
    assert threads == {threading.get_ident()}


class Stumbling:
    def __init__(self, fault):
        self.fault, self.rows = fault, 0

    def __call__(self, observations, masks):
        self.rows += len(masks)
        return self.fault(masks) if self.fault and self.rows > 3000 else masks.argmax(axis=1)


def interrupt(masks):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "fault, kind, words",
    [
        (lambda masks: masks.argmin(axis=1), ValueError, "is not legal"),
        (lambda masks: masks.astype(int), ValueError, "in the shape"),
        (lambda masks: {}["key"], KeyError, "this exception"),
        (interrupt, KeyboardInterrupt, "Interrupted"),
    ],
)
def test_a_fault_names_the_bot_and_the_game_and_leaves_a_folder_to_resume(fault, kind, words):
    policy = Stumbling(fault)
    study = {"bots": [unolab.Bot(policy, "mine"), "greedy"], "games": 600, "threads": 1}
    with pytest.raises(kind) as raised:
        unolab.tournament(**study, out="out")
    told = "\n".join([str(raised.value), *getattr(raised.value, "__notes__", [])])
    assert words in told and "resume=True" in told
    assert kind is KeyboardInterrupt or ("`mine`" in told and "game " in told)
    assert 0 < unolab.load("out").run["games_done"] < 600
    policy.fault = None
    assert unolab.tournament(**study, out="out", resume=True).matchups.equals(
        unolab.tournament(**study).matchups
    )


def test_an_illegal_action_can_forfeit_its_game():
    bot = unolab.Bot(lambda observations, masks: masks.argmin(axis=1), "cheat")
    results = unolab.run(bots=[bot, "random"], games=50, on_fault="forfeit")
    assert results.bots.wins.tolist() == [0, 50]


def test_an_env_that_plays_against_its_owner_is_freed():
    class Trainer:
        def act(self, observations, masks):
            return masks.argmax(axis=1)

    trainer = Trainer()
    trainer.env = unolab.Env(num_envs=30, opponents=[{unolab.Bot(trainer.act, "greedy"): 1, "greedy": 1}])
    assert set(trainer.env.reset().opponents.flat) == {"greedy", "greedy #2"}
    trainer = weakref.ref(trainer)
    gc.collect()
    assert trainer() is None


def test_a_failed_step_changes_no_game():
    policy = Stumbling(lambda masks: 1 / 0)
    env = unolab.Env(num_envs=500, opponents=[unolab.Bot(policy)])
    step = env.reset()
    with pytest.raises(ZeroDivisionError):
        while True:
            step = env.step(step.action_mask.argmax(axis=1))
    assert (env.observe().observation == step.observation).all()


def test_a_mixture_is_drawn_for_each_game_and_survives_a_pickle():
    mine = unolab.Bot(lowest, "mine")
    env = unolab.Env(num_envs=400, opponents=[{mine: 3, "greedy": 1}], records=True)
    step, ended = env.reset(), 0
    assert 0.65 < (step.opponents == "mine").mean() < 0.85
    env.opponents = [{unolab.Bot(lowest, "later"): 1, "random": 1}]
    others = [pickle.loads(pickle.dumps(env)), copy.copy(env)]
    for _ in range(30):
        actions = step.action_mask.argmax(axis=1)
        step = env.step(actions)
        for other in (it.step(actions) for it in others):
            assert (other.observation == step.observation).all() and (other.opponents == step.opponents).all()
        recorded = {record["game"] % 400: record["bots"] for record in step.records}
        for row in np.flatnonzero(step.terminated):
            assert step.opponents[row, 0] in recorded[row]
            ended += 1
    assert ended > 200 and set(step.opponents.flat) == {"mine", "greedy", "later", "random"}


@pytest.mark.parametrize("changes", [{}, {"match_to": 200}])
def test_a_best_response_to_a_bot_is_the_same_on_any_number_of_threads(changes):
    networks = []
    for threads in (1, 3):
        bot, out = unolab.Bot(lowest, "mine", batch_size=100 * threads), f"answer-{threads}.toml"
        answer = unolab.tune(
            method="network", bots=[bot], players=2, set=changes, games=2000, out=out, threads=threads
        )
        networks.append(answer.path.with_suffix(".network").read_bytes())
    assert networks[0] == networks[1]
    assert answer.confirmations[0].opponent == "mine" and answer.confirmations[0].win_rate > 0.55
    assert unolab.Game().ask(answer).value is not None


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: unolab.Bot("greedy"), "a function"),
        (lambda: unolab.Bot(lowest, "a,b"), "comma"),
        (lambda: unolab.Bot(lowest, batch_size=0), "batch_size"),
        (lambda: unolab.Bot(lowest, stateless="no"), "True or False"),
        (lambda: unolab.Game.from_events("classic", 2, 0, []), "opening card"),
        (lambda: unolab.run(bots=[lowest]), "unolab.Bot"),
        (lambda: unolab.run(bots=[{"greedy": 1}]), "only `Env`"),
        (lambda: unolab.Env(opponents=[{"greedy": -1}]), "weight"),
        (lambda: unolab.Env(opponents=[{}]), "above 0"),
        (lambda: unolab.Env(opponents=["@mine"]), "`Bot`"),
    ],
)
def test_bad_bots_are_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_positions_come_from_runs_records_and_events(table):
    recorded = games_of(["random"], table, games=4, seed=5, panel="off")[3]
    rules, players = recorded["rules"], recorded["players"]
    game = unolab.Game(rules, players, seed=5, game=3)
    assert game.rules == rules
    for count, decision in enumerate(recorded["decisions"][:25]):
        seat, again = game.to_act, unolab.Game.from_record(recorded, count)
        rebuilt = unolab.Game.from_events(rules, players, seat, game.events(seat), seed=1, asks=game.asks)
        for other in (again, rebuilt, *game.worlds(seat, 2, belief="network")):
            assert (other.view(seat), other.legal()) == (game.view(seat), game.legal())
            assert (other.observation(seat) == game.observation(seat)).all()
        game.step(decision["action"])
    assert unolab.Game.from_record(json.dumps(recorded)).record()["state"] == recorded["state"]
    assert (
        unolab.run(rules=rules, players=players, dry_run=True)["settings"]["variants"][0]["players"]
        == players
    )
    for call in (rebuilt.record, lambda: pickle.dumps(rebuilt)):
        with pytest.raises(ValueError, match="no history"):
            call()


@pytest.mark.parametrize(
    "example", [["league.py", "--generations", "2", "--updates", "2"], ["search.py", "--iterations", "4"]]
)
def test_the_examples_run(project, example):
    words = [sys.executable, project / "examples" / example[0], *example[1:], "--games", "20"]
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 0 and "greedy" in result.stdout, result.stderr
