"""The speed of this checkout beside that of the first release. `benchmark.py --against` runs it.

Each pair of runs is back to back, so that both meet the same load.
"""

import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import PRESETS, TRAINING, seconds_of, time_run

PLAIN = "--players 4 --threads 1"
#: With this confidence every decision spends its whole budget, so turns stand for iterations.
SEARCH = "mcts:iterations=500:confidence=1000"


class Case(NamedTuple):
    name: str
    target: float | None
    arguments: str
    #: Added to the arguments of this checkout's program alone.
    own_ending: str = ""
    #: A slow case gets one pair for this many rounds.
    rounds_per_pair: int = 1


def cases() -> list[Case]:
    search = f"{PLAIN} --games 150 --stats outcomes --bots greedy,greedy,greedy,{SEARCH}"
    return [
        *(
            Case(f"`{bot}`, `{preset}`", 1.1, f"--rules {preset} --bots {bot} {PLAIN} --games 750k")
            for bot in ["random", "greedy"]
            for preset in PRESETS
        ),
        Case("`random`, `--stats outcomes`", None, f"--bots random --stats outcomes {PLAIN} --games 750k"),
        Case("`network`", 1.5, f"--bots network {PLAIN} --games 30k", rounds_per_pair=3),
        Case("`mcts`", 1.3, search, rounds_per_pair=5),
        Case("`mcts`, light", 1.3, search, ":blend=1:rollout=0:mirror=0", rounds_per_pair=5),
        Case("training, games a second", 1.3, f"{TRAINING} --games 600k --threads 1", rounds_per_pair=15),
    ]


def speed(arguments: str, out: Path, program: str | None) -> float:
    """Turns a second, or for a training its share of the whole in a second."""
    if arguments.startswith(TRAINING):
        return 1 / seconds_of(arguments, out, program)
    return time_run(arguments, out, program).turns


def ratio(case: Case, other: str, own_goes_first: bool) -> float:
    builds = [(None, case.arguments + case.own_ending), (other, case.arguments)]
    speeds: dict[str | None, float] = {}
    for program, arguments in builds if own_goes_first else reversed(builds):
        with tempfile.TemporaryDirectory() as scratch:
            speeds[program] = speed(arguments, Path(scratch) / "out", program)
    return speeds[None] / speeds[other]


def compare_builds(other: str, rounds: int) -> None:
    print("| case | median ratio | lowest to highest | target |\n| --- | --- | --- | --- |")
    for case in cases():
        pairs = max(rounds // case.rounds_per_pair, 1)
        ratios = [ratio(case, other, pair % 2 == 0) for pair in range(pairs)]
        median = statistics.median(ratios)
        goal = "" if case.target is None else f"{case.target}{'' if median >= case.target else ' (missed)'}"
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}" if pairs > 1 else ""
        print(f"| {case.name} | {median:.2f} | {spread} | {goal} |", flush=True)
