import json
import resource
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import unolab

# The policy `lowest`, over the protocol for external bots.
LOWEST_BOT = """
import json, sys
names = json.loads(sys.argv[1])
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "decide":
        seat, seats = message["view"]["seat"], len(message["view"]["hand_sizes"])
        own = lambda name: f"seat-{(int(name[5:]) - seat) % seats}" if name.startswith("seat-") else name
        action = min(message["legal"], key=lambda name: names.index(own(name)))
        print(json.dumps({"action": action}), flush=True)
"""


def lowest(observations, masks):
    return masks.argmax(axis=1)


def joined(chunks):
    chunks = list(chunks)
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def moves(path):
    return {record["game"]: (record["cards"], record["decisions"]) for record in lines(path)}


def test_evaluate_agrees_with_the_command_line(table):
    program = [sys.executable, "-c", LOWEST_BOT, json.dumps(unolab.Env(**table).actions)]
    Path("lowest.toml").write_text(f"command = {json.dumps(program)}")
    results = unolab.run(**table, bots=["./lowest.toml", "greedy"], games=60, seed=4, record="run.jsonl")
    score = unolab.evaluate(
        lowest, **table, opponents="greedy", games=60, seed=4, num_envs=7, record="own.jsonl"
    )
    row = results.bots.iloc[0]
    assert (score.games, score.wins) == (row.games, row.wins)
    assert (score.win_rate, *score.interval) == pytest.approx((row.win_rate, row.ci_low, row.ci_high))
    assert moves("own.jsonl") == moves("run.jsonl")


def test_evaluate_counts_games_without_a_choice():
    no_choice = {"hand_size": 1, "must_play": True, "max_turns": 1, "copies": {"wild": 0, "wild4": 0}}
    score = unolab.evaluate(lambda *_: pytest.fail("there is no choice"), games=500, set=no_choice)
    assert score.games == 500
    assert 0 < score.wins < 500 - score.unfinished < 400
    assert str(score).endswith(f"{score.unfinished} without a winner")


def test_a_policy_that_fails_is_told_so():
    mine = ZeroDivisionError("mine")

    def failing(observations, masks):
        raise mine

    with pytest.raises(ZeroDivisionError) as caught:
        unolab.evaluate(failing, games=10)
    assert caught.value is mine
    with pytest.raises(ValueError, match=r"game 0: bot `policy` failed: action \d+ \(.*\) is not legal"):
        unolab.evaluate(lambda _, masks: masks.argmin(axis=1), games=10)
    with pytest.raises(ValueError, match="the policy's actions"):
        unolab.evaluate(lambda _, masks: masks, games=10)


def test_self_play_gives_the_games_of_a_run(table):
    bots = ["network", "greedy:forget_uno=0.3"]
    unolab.run(**table, bots=bots, games=20, seed=9, record="run.jsonl")
    chunks = list(unolab.self_play(**table, bots=bots, games=20, seed=9, chunk_size=100, record="own.jsonl"))
    assert moves("own.jsonl") == moves("run.jsonl")
    assert {len(chunk) for chunk in chunks[:-1]} <= {100}
    played, read = joined(chunks), joined(unolab.read_records("run.jsonl"))
    for name in ("observation", "action_mask", "action", "seat", "game", "result"):
        np.testing.assert_array_equal(played[name], read[name])
    rows = [(record, decision["seat"]) for record in lines("run.jsonl") for decision in record["decisions"]]
    teams = table.get("set", {}).get("teams", table["players"])
    assert played["result"].tolist() == [
        record["state"]["winner"] in range(seat % teams, 10, teams) for record, seat in rows
    ]
    is_network = np.array([record["bots"][seat] == "network" for record, seat in rows])
    np.testing.assert_allclose(played["probabilities"][is_network].sum(axis=1), 1, atol=1e-4)
    assert not played["probabilities"][is_network][~played["action_mask"][is_network]].any()
    assert np.isnan(played["probabilities"][~is_network]).all()
    assert (np.isnan(played["value"]) != is_network).all()


def test_a_chunk_saves_and_no_file_is_replaced():
    chunk = next(unolab.self_play(games=3))
    chunk.save("chunk")
    stored = np.load("chunk.npz")
    np.testing.assert_array_equal(stored["observation"], chunk.observation)
    assert (list(stored["features"]), stored["encoding"]) == (chunk.features, 1)
    with pytest.raises(ValueError, match="exists"):
        chunk.save("chunk.npz")
    with pytest.raises(ValueError, match="exists"):
        unolab.evaluate(lowest, games=1, record="chunk.npz")


@contextmanager
def full_disk(room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_loses_no_chunk_and_leaves_no_broken_one():
    small, large = (next(unolab.self_play(games=games)) for games in (1, 200))
    small.save("old")
    Path("old.npz").chmod(0o640)
    Path("link.npz").symlink_to("old.npz")
    before = Path("old.npz").read_bytes()
    for name, force in [("old", True), ("link", True), ("new", True), ("new", False)]:
        with pytest.raises(OSError, match=f"{name}.npz"), full_disk(10_000):
            large.save(name, force=force)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {
        "old.npz": before,
        "link.npz": before,
    }
    large.save("link", force=True)
    assert (len(np.load("old.npz")["action"]), Path("old.npz").stat().st_mode & 0o777) == (len(large), 0o640)
    Path("folder.npz").mkdir()
    with pytest.raises(ValueError, match="not a file"):
        small.save("folder", force=True)


@pytest.mark.parametrize(
    "play",
    [
        lambda: unolab.evaluate(lowest, games=200, num_envs=2, record="games.jsonl"),
        lambda: list(unolab.self_play(games=200, chunk_size=10, record="games.jsonl")),
    ],
)
def test_a_full_disk_leaves_only_whole_records(play, assert_replays):
    with pytest.raises(OSError, match=r"games\.jsonl"), full_disk(100):
        play()
    assert not Path("games.jsonl").exists()
    with pytest.raises(OSError, match=r"games\.jsonl"), full_disk(50_000):
        play()
    assert_replays(lines("games.jsonl"))


def test_by_default_no_policy_is_measured_on_the_deals_of_its_training():
    def deals(records):
        return {tuple(record["cards"][:15]) for record in records}

    def trained(**seed):
        env = unolab.Env(num_envs=50, opponents="greedy", records=True, **seed)
        step, records = env.reset(), []
        while step.game.min() < 50:
            step = env.step(lowest(None, step.action_mask))
            records += step.records
        return deals(records)

    unolab.evaluate(lowest, games=50, record="measured.jsonl")
    unolab.run(bots=["greedy", "greedy"], games=50, record="run.jsonl")
    list(unolab.self_play(players=2, games=50, record="data.jsonl"))
    measured, run, data = (deals(lines(f"{name}.jsonl")) for name in ("measured", "run", "data"))
    assert not (measured | run) & (trained() | data)
    assert not measured & (trained(seed=0) | deals([unolab.Game().record()]))
    assert run <= trained(seed=0)


def test_a_search_gives_its_policy_without_changing_its_games():
    bots = ["mcts:iterations=64", "greedy"]
    unolab.run(bots=bots, games=4, seed=2, record="run.jsonl")
    rows = joined(unolab.self_play(bots=bots, games=4, seed=2, record="own.jsonl"))
    assert moves("own.jsonl") == moves("run.jsonl")
    searched = ~np.isnan(rows["value"])
    shares = rows["probabilities"][searched]
    np.testing.assert_array_equal(shares.argmax(axis=1), rows["action"][searched])
    assert (shares.max(axis=1) < 0.99).mean() > 0.25


def test_a_stored_data_set_is_what_its_games_give_now(project):
    stored = np.load(project / "tests/samples/python/chunk.npz")
    next(unolab.self_play("no_mercy", ["network:network=general", "greedy"], games=2, seed=1)).save("chunk")
    fresh = np.load("chunk.npz")
    for name in stored:
        assert fresh[name].dtype == stored[name].dtype, name
        same = np.testing.assert_allclose if stored[name].dtype.kind == "f" else np.testing.assert_array_equal
        same(fresh[name], stored[name], err_msg=name)


def test_records_may_be_mixed_unfinished_or_wrong():
    games = [unolab.Game("classic"), unolab.Game("no_mercy", 3)]
    for game in games:
        game.step(game.legal()[0])
    records = [game.record() for game in games]
    text = "\r\n".join(map(json.dumps, [*records, records[0] | {"cards": ["r-5"]}]))
    Path("mixed.jsonl").write_text(text, encoding="utf-8-sig")
    chunks = unolab.read_records("mixed.jsonl")
    for game in games:
        chunk = next(chunks)
        assert chunk.features == game.features
        assert np.isnan(chunk.result).tolist() == [True]
    with pytest.raises(ValueError, match=r"mixed\.jsonl, line 3"):
        next(chunks)
    with pytest.raises(ValueError, match="cannot read"):
        unolab.read_records("missing.jsonl")


def test_games_that_were_cut_off_are_warned_of():
    with pytest.warns(UserWarning, match="cut off 3 of the games"):
        list(unolab.self_play(games=3, set={"max_turns": 5}))
