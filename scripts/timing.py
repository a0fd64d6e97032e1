"""Times whole commands, for the benchmarks."""

import time
from pathlib import Path
from typing import NamedTuple

from common import rows, unolab

PRESETS = ["classic", "super", "extreme"]
TRAINING = "tune --method network --rules classic --players 4"


class Speeds(NamedTuple):
    """Each a second."""

    games: float
    turns: float


def seconds_of(arguments: str, out: Path, program: str | None = None) -> float:
    """Of this checkout's program, unless another is given."""
    started = time.perf_counter()
    unolab(f"{arguments} --quiet", out, program)
    return time.perf_counter() - started


def time_run(arguments: str, out: Path, program: str | None = None) -> Speeds:
    seconds = seconds_of(f"run {arguments}", out, program)
    lengths = [(int(row["games"]), int(row["turns"])) for row in rows(out / "lengths.csv")]
    games, turns = sum(games for games, _ in lengths), sum(games * turns for games, turns in lengths)
    return Speeds(games / seconds, turns / seconds)
