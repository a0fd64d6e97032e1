"""The life of external bots' processes."""

import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import gymnasium
import pytest

import unolab.gymnasium

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")

# It keeps a log of its games' seeds, and stays after its input ends, so that only a signal ends it.
BOT = """
import json, os, sys, time
log, has_started = open(f"{os.getpid()}.pid", "w"), False
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "start":
        print(message["seed"], file=log, flush=True)
        has_started = True
    elif message["type"] == "decide":
        assert has_started
        print(json.dumps({"action": message["legal"][0]}), flush=True)
time.sleep(60)
"""
PRELUDE = """
import os, resource, signal, sys, time, unolab
def play(env, steps=30):
    step, seen = env.observe(), []
    for _ in range(steps):
        step = env.step(step.action_mask.argmax(axis=1))
        seen.append(step.observation.tolist())
    return seen
"""


@pytest.fixture(autouse=True)
def bot(empty_folder):
    Path("bot.toml").write_text(f"command = {json.dumps([sys.executable, '-S', '-c', BOT])}")


def is_alive(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def bots_alive():
    return sum(is_alive(path.stem) for path in Path().glob("*.pid"))


def wait_until(is_done):
    deadline = time.monotonic() + 30
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def python(script):
    return subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(script)], timeout=120).returncode


def test_close_ends_the_bots_and_keeps_the_games():
    with unolab.Env(num_envs=3, opponents="bot.toml") as env:
        actions = env.reset().action_mask.argmax(axis=1)
        assert bots_alive() == 3
    assert bots_alive() == 0
    with env, unolab.Env(num_envs=3, opponents="bot.toml") as twin:
        twin.reset()
        assert env.step(actions).observation.tolist() == twin.step(actions).observation.tolist()
    assert bots_alive() == 0


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_the_adapters_end_their_bots(make):
    env = make("unolab/Uno-v0", opponents="bot.toml")
    for _ in range(2):
        env.reset()
        assert bots_alive() == 1
        env.close()
        assert bots_alive() == 0


def test_a_failed_evaluation_ends_its_bots():
    with pytest.raises(ZeroDivisionError) as kept:
        unolab.evaluate(lambda *_: 1 / 0, opponents="bot.toml", games=2)
    assert kept.traceback and bots_alive() == 0


def test_no_program_is_dealt_a_game_twice():
    with unolab.Env(num_envs=2, opponents="bot.toml") as env:
        for seed in (1, None, 2, 1, 1):
            env.reset(seed)
    games = [path.read_text().split() for path in Path().glob("*.pid")]
    assert len(games) == 6
    assert all(len(set(seeds)) == len(seeds) for seeds in games)


@pytest.mark.parametrize("child", ["pass", "env.close()", "assert (play(env), rows()) == wanted"])
def test_a_fork_leaves_its_parents_bots_alone(child):
    script = f"""
        def start():
            global env, chunks
            env = unolab.Env(num_envs=2, opponents="bot.toml")
            chunks = unolab.self_play(bots=["bot.toml", "random"], games=20, chunk_size=50, threads=1)
            env.reset(), next(chunks)
        def rows():
            return [chunk.action.tolist() for chunk in chunks]
        start()
        wanted = play(env), rows()
        start()
        if os.fork() == 0:
            {child}
            sys.exit()
        assert os.wait()[1] == 0 and (play(env), rows()) == wanted
    """
    assert python(script) == 0
    wait_until(lambda: bots_alive() == 0)


def test_bots_die_with_their_own_process_though_a_fork_lives_on():
    script = """
        env = unolab.Env(num_envs=2, opponents="bot.toml")
        env.reset()
        if os.fork() == 0:
            play(env)
            print(os.getpid(), file=open("draft", "w"), flush=True)
            os.rename("draft", "fork")
            time.sleep(60)
        while not os.path.exists("fork"):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGKILL)
    """
    assert python(script) == -signal.SIGKILL
    try:
        wait_until(lambda: bots_alive() == 2)
    finally:
        os.kill(int(Path("fork").read_text()), signal.SIGKILL)
    wait_until(lambda: bots_alive() == 0)


def test_256_descriptors_are_enough():
    script = """
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
        lowest = lambda _, masks: masks.argmax(axis=1)
        score = unolab.evaluate(lowest, opponents="bot.toml", games=100, threads=32)
        assert score == unolab.evaluate(lowest, opponents="bot.toml", games=100, num_envs=3)
        assert list(unolab.self_play(bots="bot.toml", games=2))
        with unolab.Env(num_envs=64, opponents="bot.toml") as env:
            env.reset()
    """
    assert python(script) == 0
