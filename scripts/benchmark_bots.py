#!/usr/bin/env python3
"""Times a NumPy policy as a `Bot` and as a program, and times `worlds`. It needs Linux.

Install the package, and run it on a quiet machine: python scripts/benchmark_bots.py [--best-response]
"""

import argparse
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

import unolab

HIDDEN = 128
#: An `Env` may run no more than 64 programs.
ROWS, ROWS_OF_PROGRAMS = 4096, 16


class Policy:
    """Random weights, with a bias toward playing a card, so that its games have the usual length."""

    def __init__(self, seed: int) -> None:
        game, rng = unolab.Game(), np.random.default_rng(seed)
        self.first = rng.normal(0, 0.1, (len(game.features), HIDDEN)).astype(np.float32)
        self.second = rng.normal(0, 0.01, (HIDDEN, len(game.actions))).astype(np.float32)
        self.bias = np.array([500 if name in ("draw", "pass") else 1000 for name in game.actions], np.float32)
        self.seconds = 0.0

    def __call__(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[Any]:
        started = time.perf_counter()
        hidden = observations.astype(np.float32) @ self.first
        scores = np.maximum(hidden, 0, out=hidden) @ self.second
        scores += self.bias
        scores *= masks
        actions: NDArray[Any] = scores.argmax(axis=1)
        self.seconds += time.perf_counter() - started
        return actions


def program(seed: int) -> str:
    command = [sys.executable, __file__, "--serve", str(seed)]
    Path(f"{seed}.toml").write_text(f"command = {json.dumps(command)}\nencoding = 1\nstateless = true\n")
    return f"{seed}.toml"


def tournament(bots: list[Any], games: int) -> tuple[float, float]:
    """Games a second, and the seconds of the whole call, with its report."""
    started = time.perf_counter()
    unolab.tournament(bots=bots, games=games, threads=1)
    seconds = time.perf_counter() - started
    return games / seconds, seconds


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def stepping(opponent: Callable[[int], Any], rows: int) -> tuple[float, float]:
    """Steps a second, and this process's kilobytes for each row."""
    bot, before = opponent(1), resident_bytes()
    with unolab.Env(num_envs=rows, opponents=[bot], threads=1) as env:
        step, steps = env.reset(), 0
        started = time.perf_counter()
        while time.perf_counter() - started < 3:
            step, steps = env.step(step.action_mask.argmax(axis=1), out=step), steps + rows
        return steps / (time.perf_counter() - started), (resident_bytes() - before) / rows / 1000


def as_bot(seed: int) -> unolab.Bot:
    return unolab.Bot(Policy(seed), stateless=True)


def as_network(_: int) -> str:
    return "network"


def time_worlds(rules: str, players: int, belief: Any, count: int = 200) -> str:
    """The median and the highest time over all decisions of some games. Each is the best of three tries."""
    times = []
    for game in (unolab.Game(rules, players, seed) for seed in range(10)):
        while game.to_act is not None:
            tries = []
            for seed in range(3):
                started = time.perf_counter()
                game.worlds(game.to_act, count, seed, belief)
                tries.append((time.perf_counter() - started) / count * 1e6)
            times.append(min(tries))
            game.step(game.ask("greedy").action)
    return f"{statistics.median(times):.1f} µs a world, at most {max(times):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--best-response", action="store_true", help="also train one, for a million games")
    parser.add_argument("--serve", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.serve is not None:
        return unolab.serve(Policy(given.serve))
    os.chdir(folder := tempfile.mkdtemp())

    policies = [Policy(0), Policy(1)]
    speed, seconds = tournament([unolab.Bot(policy, stateless=True) for policy in policies], 100_000)
    own = sum(policy.seconds for policy in policies) / seconds
    print(f"tournament of Bots: {speed:,.0f} games a second, {own:.0%} of the time in the policies")
    print(f"tournament of programs: {tournament([program(0), program(1)], 500)[0]:,.0f} games a second")
    for opponent, rows in [(as_bot, ROWS), (as_network, ROWS), (program, ROWS_OF_PROGRAMS)]:
        # A new process has no freed memory to use again.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            speed, kilobytes = pool.apply(stepping, (opponent, rows))
        memory = "and a process" if opponent is program else f"{kilobytes:.1f} kB"
        print(f"Env, opponent {opponent.__name__}: {speed:,.0f} steps a second, {memory} a row")
    for rules, players in [("classic", 2), ("no_mercy", 5)]:
        for belief in ("uniform", "network"):
            print(f"worlds, {rules} at {players} seats, {belief}: {time_worlds(rules, players, belief)}")
    if given.best_response:
        started = time.perf_counter()
        answer = unolab.tune(method="network", bots=[as_bot(0)], players=2, games="1m", threads=2)
        print(f"best response: {time.perf_counter() - started:.0f} s\n{answer}")
    print(f"The results are in {folder}")


if __name__ == "__main__":
    main()
