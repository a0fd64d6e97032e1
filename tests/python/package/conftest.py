"""These tests run against an installed wheel; `.ci/check-wheel` builds one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[3]
RULE_SETS = {
    "classic": {"rules": "classic", "players": 2},
    "super": {"rules": "super", "players": 5},
    "extreme": {"rules": "extreme", "players": 3},
    "no_mercy": {"rules": "no_mercy", "players": 4},
    "own cards": {"rules": PROJECT / "rules/weather.toml", "players": 3},
    "team match": {"rules": "classic112", "players": 4, "set": {"teams": 2, "match_to": 100}},
    "jump-in": {"rules": "classic", "players": 3, "set": {"jump_in": "adds", "effects": {"7": "swap"}}},
    "scripts": {"rules": PROJECT / "rules/starfall.toml", "players": 3},
    "places": {
        "rules": "classic",
        "players": 4,
        "set": {
            "play_on": True,
            "hand_size": 3,
            "must_play": True,
            "effects.7": "random { everyone gives 1 to left | random shows 2 random }",
        },
    },
    "short": {"rules": "classic", "players": 3, "set": {"hand_size": 1, "max_turns": 5}},
}


@pytest.fixture(params=RULE_SETS)
def table(request):
    """The keywords `rules`, `players` and perhaps `set`."""
    return RULE_SETS[request.param]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def project():
    return PROJECT


@pytest.fixture
def command():
    """Runs the `unolab` command that the wheel installed."""

    def run(*arguments):
        program = Path(sys.executable).with_name("unolab")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture
def assert_replays(command):
    def check(records):
        assert records
        Path("checked.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        result = command("replay", "--check", "checked.jsonl")
        assert result.returncode == 0, result.stdout + result.stderr

    return check
