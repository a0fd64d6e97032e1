"""Times the Python package against RLCard and OpenSpiel, and watches its memory.

Install the package, `rlcard` and `open-spiel`, and run it on a quiet machine. The cases take turns, and
each figure is the median of its rounds.
"""

import argparse
import importlib.util
import random
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import unolab

GAMES = 4096
RLCARD_STEP, RLCARD_RUN = "RLCard `uno`, `env.step`", "RLCard `uno`, `env.run`"


class Speed(NamedTuple):
    """Steps a second."""

    #: In the environment's own calls.
    alone: float
    #: With the time to choose actions.
    whole_loop: float


def time_unolab(seconds: float, **settings: Any) -> Speed:
    """A step is one action of the caller, with the bots' replies, the observation and the mask."""
    usual: dict[str, Any] = {"rules": "classic", "players": 2, "num_envs": GAMES, "opponents": "random"}
    env = unolab.Env(**usual | settings)
    step, generator = env.reset(), np.random.default_rng(0)

    def choose(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        """A random legal action for each game. This work pushes the games out of the cache."""
        actions: NDArray[np.intp] = (generator.random(mask.shape, np.float32) - ~mask).argmax(axis=1)
        return actions

    for _ in range(100):
        step = env.step(choose(step.action_mask))
    steps, inside, started = 0, 0.0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        actions = choose(step.action_mask)
        before = time.perf_counter()
        step = env.step(actions)
        inside += time.perf_counter() - before
        steps += env.num_envs
    return Speed(steps / inside, steps / (time.perf_counter() - started))


def time_rlcard(seconds: float) -> Speed:
    """A step is one action of either seat, forced or not, with the observation and the legal actions."""
    import rlcard

    env = rlcard.make("uno", config={"seed": 0})
    steps, inside, started = 0, 0.0, time.perf_counter()
    state, _ = env.reset()
    while time.perf_counter() - started < seconds:
        action = random.choice(list(state["legal_actions"]))
        before = time.perf_counter()
        state, _ = env.step(action)
        if env.is_over():
            state, _ = env.reset()
        inside += time.perf_counter() - before
        steps += 1
    return Speed(steps / inside, steps / (time.perf_counter() - started))


def time_rlcard_run(seconds: float) -> Speed:
    """The same steps as RLCard's examples take them: `env.run` with its random agents."""
    import rlcard
    from rlcard.agents import RandomAgent

    env = rlcard.make("uno", config={"seed": 0})
    env.set_agents([RandomAgent(env.num_actions)] * env.num_players)
    started = time.perf_counter()
    while time.perf_counter() - started < seconds:
        env.run()
    rate = env.timestep / (time.perf_counter() - started)
    return Speed(rate, rate)


def time_open_spiel(seconds: float) -> Speed:
    """A step is one action of either seat, with the chance moves after it, the observation and the mask."""
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": 2})
    steps, inside, started = 0, 0.0, time.perf_counter()
    state = game.new_initial_state()
    while time.perf_counter() - started < seconds:
        action = random.choice(state.legal_actions())
        before = time.perf_counter()
        state.apply_action(action)
        while state.is_terminal() or state.is_chance_node():
            if state.is_terminal():
                state = game.new_initial_state()
            state.apply_action(random.choice(state.legal_actions()))
        np.asarray(state.observation_tensor(), np.float32)
        np.asarray(state.legal_actions_mask(), np.bool_)
        inside += time.perf_counter() - before
        steps += 1
    return Speed(steps / inside, steps / (time.perf_counter() - started))


def print_speeds(rounds: int, seconds: float) -> None:
    cases: dict[str, Callable[[float], Speed]] = {RLCARD_STEP: time_rlcard, RLCARD_RUN: time_rlcard_run}
    if importlib.util.find_spec("pyspiel"):
        cases["OpenSpiel `crazy_eights`"] = time_open_spiel
    cases |= {
        "one thread": partial(time_unolab, threads=1),
        "two threads": partial(time_unolab, threads=2),
        "one thread, against `greedy`": partial(time_unolab, threads=1, opponents="greedy"),
        "one thread, self-play": partial(time_unolab, threads=1, opponents=None),
        "one thread, `no_mercy` at five seats": partial(time_unolab, threads=1, rules="no_mercy", players=5),
        "one thread, encoding 2": partial(time_unolab, threads=1, encoding=2),
        "one game at a time": partial(time_unolab, threads=1, num_envs=1),
    }
    timings = [{name: case(seconds) for name, case in cases.items()} for _ in range(rounds)]
    medians = {
        name: Speed(*map(statistics.median, zip(*(it[name] for it in timings), strict=True)))
        for name in cases
    }
    print("| case | steps a second | to `env.step` | with choosing actions | to `env.run` |")
    print("| --- " * 5 + "|")
    for name, (alone, whole_loop) in medians.items():
        to_step, to_run = alone / medians[RLCARD_STEP].alone, whole_loop / medians[RLCARD_RUN].whole_loop
        print(f"| {name} | {alone:,.0f} | {to_step:.1f} | {whole_loop:,.0f} | {to_run:.1f} |")
    one, two = medians["one thread"], medians["two threads"]
    gain, in_loop = two.alone / one.alone, two.whole_loop / one.whole_loop
    print(f"\nTwo threads to one: {gain:.2f}, or {in_loop:.2f} with choosing actions.")


def print_memory(steps: int) -> None:
    env = unolab.Env("classic", players=2, num_envs=GAMES, opponents="random")
    step = env.reset()
    for tenth in range(1, 11):
        for _ in range(steps // GAMES // 10 + 1):
            step = env.step(step.action_mask.argmax(axis=1))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"after {steps * tenth // 10:,} steps: {peak:.1f} MiB at most", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=1, help="for each case and round")
    parser.add_argument("--memory", action="store_true", help="instead, watch 100 million steps (on Linux)")
    options = parser.parse_args()
    if options.memory:
        print_memory(100_000_000)
    else:
        print_speeds(options.rounds, options.seconds)


if __name__ == "__main__":
    main()
