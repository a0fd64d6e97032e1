"""The speed of this checkout beside that of another. `benchmark.py --against` runs it.

The two builds take turns, and each keeps its fastest run, since other load can only slow one down.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from common import PROJECT
from timing import TRAINING, seconds_of, time_run

ALL_PRESETS = ["classic", "super", "extreme", "classic112", "no_mercy"]


class Case(NamedTuple):
    name: str
    #: The least speed, as a multiple of the other build's.
    target: float
    command: str
    #: A slow case gets one pair for this many rounds.
    rounds_per_pair: int = 1


def cases() -> list[Case]:
    search = "run --bots mcts,greedy --stats outcomes"
    return [
        *(
            Case(f"`{bot}`, `{preset}`", 1.0, f"run --rules {preset} --bots {bot} --games {games}")
            for bot in ["random", "greedy"]
            for preset, games in zip(ALL_PRESETS, ["300k", "300k", "200k", "250k", "100k"], strict=True)
        ),
        Case("four `network` bots, `classic`", 1.5, "run --bots network --games 40k"),
        Case("four `network` bots, `no_mercy`", 1.5, "run --rules no_mercy --bots network --games 12k"),
        Case("`mcts`, two seats of `classic`", 2, f"{search} --games 100", 3),
        Case("`mcts`, four seats of `classic`", 2, f"{search} --players 4 --games 100", 3),
        Case("`mcts`, four seats of `no_mercy`", 2, f"{search} --rules no_mercy --players 4 --games 25", 3),
        Case("`tune --method network`", 1.3, f"{TRAINING} --games 400k", 3),
        Case("a default `compare`", 1 / 3, "compare --vary draw_stacking=off,any"),
    ]


def speed(command: str, program: str | None) -> float:
    """Turns a second of a run. For any other command, its share of the whole in a second."""
    name, flags = f"{command} --threads 1".split(maxsplit=1)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        return (
            time_run(flags, out, program).turns
            if name == "run"
            else 1 / seconds_of(f"{name} {flags}", out, program)
        )


def compare_builds(other: str, rounds: int) -> None:
    print("| case | speed | single pairs | target |\n| --- | --- | --- | --- |")
    for case in cases():
        speeds: dict[str | None, list[float]] = {None: [], other: []}
        for pair in range(max(rounds // case.rounds_per_pair, 1)):
            for program in [None, other] if pair % 2 == 0 else [other, None]:
                speeds[program].append(speed(case.command, program))
        pairs = [own / theirs for own, theirs in zip(speeds[None], speeds[other], strict=True)]
        best = max(speeds[None]) / max(speeds[other])
        goal = f"{case.target:.2f}{'' if best >= case.target else ' (missed)'}"
        print(f"| {case.name} | {best:.2f} | {min(pairs):.2f} to {max(pairs):.2f} | {goal} |", flush=True)


def build_seconds(checkout: Path) -> float:
    """From nothing, but with the libraries downloaded."""
    subprocess.run(["cargo", "fetch", "--locked", "--quiet"], cwd=checkout, check=True)
    with tempfile.TemporaryDirectory() as target:
        started, environment = time.perf_counter(), os.environ | {"CARGO_TARGET_DIR": target}
        subprocess.run(
            ["cargo", "build", "--release", "--locked", "--quiet"], cwd=checkout, env=environment, check=True
        )
        return time.perf_counter() - started


def compare_build_times(other: Path) -> None:
    own, theirs = build_seconds(PROJECT), build_seconds(other)
    print(
        f"`cargo build --release` takes {own:.0f} s against {theirs:.0f} s: {own / theirs:.2f} times as long."
    )
