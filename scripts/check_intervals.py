"""Measure how often intervals cover a known truth, and the error rates of --sprt.

python scripts/check_intervals.py
"""

import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import rows, unolab, verdict

EQUAL_NUMBERS = "--set copies.0=2 " + " ".join(
    f"--set copies.{rank}=0" for rank in ["skip", "reverse", "draw2", "wild", "wild4"]
)


def count(seeds: int, arguments: str, test: Callable[[Path, str], bool]) -> int:
    """For how many seeds a test of the results folder and the printed answer holds."""

    def trial(seed: int) -> bool:
        with tempfile.TemporaryDirectory() as out:
            return test(Path(out), unolab(f"{arguments} --seed {seed} --threads 1", Path(out)))

    with ThreadPoolExecutor(4) as pool:
        return sum(pool.map(trial, range(seeds)))


def coverage(name: str, arguments: str, file: str, truth: float, **wanted: str) -> bool:
    def covers(out: Path, _: str) -> bool:
        [row] = rows(out / file, **wanted)
        return float(row["ci_low"]) <= truth <= float(row["ci_high"])

    hits = count(1000, f"{arguments} --games 2000", covers)
    return verdict(925 <= hits <= 975, f"{name}: {hits} of 1000 intervals cover {truth}")


def main() -> int:
    compare = "compare --vary rules=classic,extreme --skill off --stats outcomes"
    results = [
        coverage("win rate among equal bots", "run --stats outcomes", "bots.csv", 0.25, entry="0"),
        coverage("its difference", compare, "differences.csv", 0, metric="win_rate_0"),
        coverage("opening value among equal numbers", f"run {EQUAL_NUMBERS}", "cards.csv", 0, card_rank="9"),
    ]

    # Bots with the same code play the same game in both seatings, which would make this too easy.
    equal = "tournament --stats outcomes --bots random,random:wild_weight=1.000001 --sprt 20"
    wrong = count(200, equal, lambda _, said: "is better than" in said)
    results.append(verdict(wrong <= 18, f"--sprt calls one of two equal bots better {wrong} times in 200"))

    unequal = "tournament --stats outcomes --bots random:wild_weight=4,random"
    with tempfile.TemporaryDirectory() as out:
        unolab(f"{unequal} --games 4m --seed 1000", Path(out))
        lead = float(rows(Path(out) / "ratings.csv")[1]["elo"])
    found = count(200, f"{unequal} --sprt {lead}", lambda _, said: "random is better than" in said)
    results.append(
        verdict(found >= 180, f"--sprt finds a lead of just its margin ({lead:.1f} Elo) {found} times in 200")
    )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
