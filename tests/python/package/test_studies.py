import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import unolab


def test_keywords_are_the_flags(command):
    results = unolab.compare(
        rules="super", vary={"sets": [True, False]}, set={"effects": {"7": "swap"}}, games=200, per_game=True
    )
    flags = ["--rules", "super", "--vary", "sets=true,false", "--set", "effects.7=swap", "--games", "200"]
    assert command("compare", *flags, "--per-game", "--out", "by-flags").returncode == 0
    assert results.folder.parent == Path.cwd() / "results"
    assert set(results) == {path.stem for path in Path("by-flags").glob("*.csv")}
    assert all(frame.equals(unolab.load("by-flags")[name]) for name, frame in results.items())
    assert results.games.winner_seat.dtype == "Int64"
    assert (results.verdicts.least.dtype, set(results.panel.bot)) == ("float64", {"casual", "network"})
    assert (results.bots.wins.dtype, results.summary.value.dtype) == ("int64", "float64")
    assert results._repr_html_().startswith('<iframe sandbox="" ')


def test_every_study_gives_its_tables():
    assert list(unolab.tournament(bots=["greedy", "random"], games=100).ratings.bot) == ["greedy", "random"]
    assert "7" in set(unolab.cards(games=50, skill="off", out="a folder").cards.card_rank)
    assert unolab.run(games=7, dry_run=True)["games"] == 7


def test_a_design_study_gives_its_finalists_and_rules_to_play():
    space = {"hand_size": range(4, 9), "draw_stacking": "all", "sets": [False, True]}
    results = unolab.design(
        vary=space, want={"turns_mean": (None, 40)}, minimize="turns_mean", maximize="skill_edge", games="20k"
    )
    assert set(results) == {"designs", "baseline", "contributions", "verdicts", "panel"}
    assert [goal["metric"] for goal in results.run["settings"]["goals"]] == ["turns_mean", "skill_edge"]
    [best] = unolab.load(results.folder).designs.query("is_best").itertuples()
    assert (best.hand_size, best.sets) == (4, True) and best.turns_mean < 40
    assert set(results.contributions.value) >= {"4", "true"}
    assert unolab.run(rules=results.best, dry_run=True)["settings"]["variants"][0]["rules"]["hand_size"] == 4

    with pytest.warns(UserWarning, match="no design was found"):
        assert unolab.design(vary=space, want={"turns_mean": "..5"}, games=2000).best is None
    with pytest.raises(ValueError, match="contradicts"):
        unolab.design(vary=space, maximize="turns_mean", minimize="turns_mean")


def test_results_keep_what_their_folder_held():
    first = unolab.run(games=30, per_game=True, out="same")
    unolab.run(games=20, per_game=True, out="same", force=True)
    assert first.bots.games[0] == 30
    with pytest.raises(ValueError, match="has changed"):
        first["games"]


def test_names_stay_names():
    names = ["None", "007", "=1+1", "NA"]
    Path("study.toml").write_text(
        "".join(f'[[variants]]\nname = "{name}"\nhand_size = {size}\n' for size, name in enumerate(names, 4))
    )
    results = unolab.compare("study.toml", games=50)
    assert list(results.summary.variant.unique()) == names
    assert set(results.differences.baseline) == {"None"}


def test_stored_results_open_and_stay_as_they_are(project):
    shutil.copytree(project / "tests/samples/forfeits", "stored")
    with pytest.warns(UserWarning, match="forfeited"):
        results = unolab.load("stored")
    assert results.bots.forfeits.sum() > 0
    assert "<html" in results.report
    assert sorted(os.listdir("stored")) == ["run.json", "tallies.json"]
    for folder in [project / "tests/samples/format-1" / name for name in ["compare", "tournament"]]:
        assert all(frame.columns[0] == "variant" for frame in unolab.load(folder).values())


def test_bad_input_raises_the_message_of_the_command(command):
    with pytest.raises(ValueError) as error:
        unolab.run(bots="gredy")
    assert f"error: {error.value}\n" == command("run", "--bots", "gredy").stderr
    with pytest.raises(ValueError, match="--gmes"):
        unolab.run(gmes=5)
    with pytest.raises(ValueError, match="holds no results"):
        unolab.load(".")
    assert os.listdir() == []


def test_ctrl_c_keeps_partial_results():
    def interrupt():
        while not Path("long/tallies.json").exists():
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        unolab.run(games="1e11", threads=1, out="long")
    assert "--resume" in caught.value.__notes__[0]
    assert not unolab.load("long").run["complete"]


def test_games_that_were_cut_off_are_warned_of():
    with pytest.warns(UserWarning, match="limit of 30 turns cut off"):
        unolab.run(games=20, set={"max_turns": 30})


def test_a_file_starts_a_program_only_if_the_call_allows_it(project):
    Path("sent.toml").write_text(f"games = 2\nbots = ['{project}/strategies/python-bot.toml', 'random']")
    with pytest.raises(ValueError, match=r"python3 python_bot\.py"):
        unolab.run("sent.toml")
    assert unolab.run("sent.toml", allow_programs=True).run["games_done"] == 2


def test_a_study_ends_with_its_python():
    code = "import unolab; unolab.run(games='1e11', threads=1, out='long')"
    with subprocess.Popen([sys.executable, "-c", code]) as python:
        while not Path("long/tallies.json").exists():
            time.sleep(0.02)
        python.kill()
    # A study that went on would still hold the folder.
    assert unolab.run(games=1, out="long", force=True).run["complete"]
