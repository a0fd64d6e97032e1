"""Measure how good the designs are that `unolab design` finds, and how honest their figures.

python scripts/check_design.py [small] [large] [equal] [ladder] [threads]

`small` first measures two spaces in full, which takes about ten core-minutes; it keeps them in results/.
"""

import json
import math
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from common import PROJECT, rows, unolab, verdict

T = TypeVar("T")
#: A rule set's value for each varied option.
Point = tuple[str, ...]
Figures = dict[str, float]

SEEDS = 20
#: No search uses this one.
TRUTH_SEED = 1000
TOLERANCE = 0.007
PRECISION = 0.003
#: `small` and `large` check the search alone, on a step that is quick to measure in full.
ONE_STEP = "--skill greedy,random --panel off"


@dataclass(frozen=True)
class Space:
    name: str
    start: str
    #: As `--vary` lists them.
    values: dict[str, str]
    wants: dict[str, tuple[float, float]]
    goals: str = "--maximize skill_edge"

    @property
    def flags(self) -> str:
        return self.start + "".join(f" --vary {key}={values}" for key, values in self.values.items())

    @property
    def size(self) -> int:
        return math.prod(len(values.split(",")) for values in self.values.values())

    def fits(self, figures: Figures) -> bool:
        is_finished = figures["stalemate_rate"] + figures["turn_limit_rate"] <= 0.01
        return is_finished and all(low <= figures[name] <= high for name, (low, high) in self.wants.items())

    def skill(self, figures: Figures | None) -> float:
        """A design that misses a constraint is worse than any that does not."""
        return figures["skill_edge"] if figures and self.fits(figures) else -math.inf

    def winner(self, games: int, seed: int) -> Point | None:
        wants = " ".join(f"--want {name}={low}..{high}" for name, (low, high) in self.wants.items())
        with tempfile.TemporaryDirectory() as out:
            unolab(
                f"design {self.flags} {wants} {self.goals} --games {games} --seed {seed} --threads 1",
                Path(out),
            )
            assert json.loads(Path(out, "run.json").read_text())["games_done"] <= games
            best = rows(Path(out, "designs.csv"), is_best="true")
        return tuple(best[0][key] for key in self.values) if best else None

    def measure(self, points: list[Point], games: int, seed: int) -> dict[Point, Figures]:
        """Each gets `games` at the main table, and as many at the skill table."""
        variants = [",".join(map("=".join, zip(self.values, point, strict=True))) for point in points]
        flags = " ".join(f"--variant {number}:{variant}" for number, variant in enumerate(variants))
        with tempfile.TemporaryDirectory() as out:
            unolab(f"compare {self.start} {flags} --games {games} --seed {seed} --threads 1", Path(out))
            figures = read_figures(Path(out))
        return {point: figures[str(number)] for number, point in enumerate(points)}


SMALL = [
    Space(
        "house-rules",
        f"--rules classic {ONE_STEP}",
        {
            "hand_size": "4,5,6,7,8,9,10",
            "draw_stacking": "off,any,rising",
            "effects.7": "none,swap",
            "effects.0": "none,rotate",
            "draw": "one,until_playable",
            "sets": "false,true",
            "jump_in": "off,cancels",
        },
        {"turns_mean": (30, 40)},
        "--maximize skill_edge --minimize longest_wait_mean",
    ),
    Space(
        "super-deck",
        f"--rules super --players 3 {ONE_STEP}",
        {
            "hand_size": "5,7,9,11",
            "sets": "true,false",
            "trains": "off,consecutive,gapped",
            "copies.wild4": "0,2,4,6",
            "effects.skip": "skip,again,draw1",
            "play_drawn": "false,true",
        },
        {"turns_mean": (25, 35), "longest_wait_mean": (0, 5.4)},
    ),
]

LARGE = Space(
    "large",
    f"--rules classic {ONE_STEP}",
    {
        "hand_size": "4,5,6,7,8,9,10",
        "draw_stacking": "off,same,any,rising",
        "skip_stacking": "off,from_self,from_next",
        "draw": "one,until_playable",
        "sets": "false,true",
        "trains": "off,consecutive,gapped",
        "jump_in": "off,numbers,cancels",
        "effects.7": "none,swap,skip,again",
        "effects.0": "none,rotate,discard_color,draw2",
        "copies.wild": "0,2,4,6,8",
        "copies.wild4": "0,2,4,6,8",
        "play_drawn": "true,false",
    },
    {"turns_mean": (30, 40)},
)


def read_figures(folder: Path) -> dict[str, Figures]:
    """By variant."""
    figures: dict[str, Figures] = {}
    for row in rows(folder / "summary.csv"):
        figures.setdefault(row["variant"], {})[row["metric"]] = float(row["value"] or "nan")
    return figures


def for_seeds(seeds: int, trial: Callable[[int], T]) -> list[T]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(trial, range(seeds)))


def games_to_measure(folder: Path) -> float:
    """The games at the skill tables alone that would give every cell an interval of ±0.3 points."""
    edges = rows(folder / "summary.csv", metric="skill_edge")
    return sum(
        int(it["n"]) * ((float(it["ci_high"]) - float(it["ci_low"])) / 2 / PRECISION) ** 2 for it in edges
    )


def check_small(space: Space, games_for_a_cell: str) -> bool:
    folder = PROJECT / "results" / f"in-full-{space.name}"
    if not (folder / "summary.csv").exists():
        unolab(f"compare {space.flags} --games {games_for_a_cell} --seed {TRUTH_SEED}", folder)
    cells = read_figures(folder).items()
    truth = {tuple(part.split("=")[1] for part in name.split(";")): figures for name, figures in cells}
    budget, best = int(0.02 * games_to_measure(folder)), max(map(space.skill, truth.values()))
    losses = for_seeds(SEEDS, lambda seed: best - space.skill(truth.get(space.winner(budget, seed) or ())))
    good = sum(loss <= TOLERANCE for loss in losses)
    return verdict(
        good >= 18,
        f"{space.name}, {space.size} rule sets, {budget:,} games: {good} of {SEEDS} winners fit and are "
        f"within 0.7 points of {100 * best:.2f}; they lose {100 * sum(losses) / SEEDS:.2f} on average and "
        f"{100 * max(losses):.2f} at most",
    )


def random_search(space: Space, candidates: int, games: int, seed: int) -> Point:
    """Shares the whole budget among rule sets drawn at random, and takes the best that seems to fit."""
    dice = random.Random(seed)
    points = [
        tuple(dice.choice(values.split(",")) for values in space.values.values()) for _ in range(candidates)
    ]
    figures = space.measure(points, games // (2 * candidates), seed)
    return max(figures, key=lambda point: space.skill(figures[point]))


def check_large(games: int = 1_000_000, candidates: tuple[int, ...] = (50, 250)) -> bool:
    def skills(seed: int) -> list[float]:
        winners = [LARGE.winner(games, seed), *(random_search(LARGE, it, games, seed) for it in candidates)]
        truth = LARGE.measure(sorted({winner for winner in winners if winner}), 50_000, TRUTH_SEED)
        return [LARGE.skill(truth[winner] if winner else None) for winner in winners]

    def summary(skills: tuple[float, ...]) -> str:
        fitting = [skill for skill in skills if skill > -math.inf]
        return f"{len(fitting)} fit, with {100 * sum(fitting) / max(len(fitting), 1):.1f} points on average"

    own, *rivals = zip(*for_seeds(SEEDS, skills), strict=True)
    print(f"     {LARGE.size:,} rule sets, {games:,} games; of design's winners {summary(own)}")
    wins = [sum(ours > theirs for ours, theirs in zip(own, rival, strict=True)) for rival in rivals]
    texts = [
        f"it beats a random search among {count} in {won} of {SEEDS} seeds; of its winners {summary(rival)}"
        for count, won, rival in zip(candidates, wins, rivals, strict=True)
    ]
    return all([verdict(won >= 16, text) for won, text in zip(wins, texts, strict=True)])


def check_equal(seeds: int = 1000) -> bool:
    """The stronger bot is a `random` one in all but its use of random numbers, so every true edge is zero."""
    study = (
        "design --vary hand_size=3..8 --vary effects.7=none,swap,skip --vary sets=all --maximize skill_edge "
        "--skill random:wild_weight=1.000001,random,random --panel off --games 20k --threads 1"
    )

    def best(seed: int) -> dict[str, str]:
        with tempfile.TemporaryDirectory() as out:
            unolab(f"{study} --seed {seed}", Path(out))
            return rows(Path(out, "designs.csv"), is_best="true")[0]

    winners = for_seeds(seeds, best)
    hits = sum(float(it["skill_edge_ci_low"]) <= 0 <= float(it["skill_edge_ci_high"]) for it in winners)
    bias = 100 * sum(float(it["skill_edge"]) for it in winners) / seeds
    text = f"among equals, {hits} of {seeds} intervals cover the truth; the mean edge is {bias:+.2f} points"
    return verdict(0.925 <= hits / seeds <= 0.975, text)


def check_ladder() -> bool:
    """With the default bots, in a space that has a real gain in skill, and in one of quirks alone."""

    def winner(space: str, seed: int) -> tuple[str, str]:
        with tempfile.TemporaryDirectory() as out:
            said = unolab(f"design {space} --maximize skill_edge --seed {seed} --threads 1", Path(out))
            return rows(Path(out, "designs.csv"), is_best="true")[0]["variant"].replace(";", ","), said

    def gains_on_both_steps(changes: str) -> bool:
        with tempfile.TemporaryDirectory() as out:
            unolab(f"compare --variant it:{changes} --panel off --games 2m --seed {TRUTH_SEED}", Path(out))
            return all(
                float(rows(Path(out, "differences.csv"), metric=f"skill_edge_step_{step}")[0]["ci_low"]) > 0
                for step in (1, 2)
            )

    none = "No design was found that"
    real = "--vary hand_size=4..10 --vary draw_stacking=all --vary effects.7=all --want turns_mean=30..40"
    found = [
        changes for changes, said in for_seeds(SEEDS, lambda seed: winner(real, seed)) if none not in said
    ]
    holds = {changes: gains_on_both_steps(changes) for changes in set(found)}
    good = sum(holds[changes] for changes in found)
    quirks = "--rules no_mercy --vary hand_limit=25,0 --games 200k"
    denied = sum(none in said for _, said in for_seeds(SEEDS, lambda seed: winner(quirks, seed)))
    results = [
        verdict(
            good >= 18,
            f"in {good} of {SEEDS} seeds the winner clearly gains on both steps, on other deals too",
        ),
        verdict(denied >= 18, f"among quirks alone, {denied} of {SEEDS} seeds say that there is no gain"),
    ]
    return all(results)


def check_threads() -> bool:
    study = f"design {SMALL[0].flags} --want turns_mean=30..40 {SMALL[0].goals} --games 5m"

    def run(threads: int) -> tuple[float, dict[str, bytes]]:
        with tempfile.TemporaryDirectory() as out:
            started = time.perf_counter()
            unolab(f"{study} --threads {threads}", Path(out))
            seconds = time.perf_counter() - started
            return seconds, {path.name: path.read_bytes() for path in Path(out).rglob("*.*")}

    runs = [run(threads) for threads in (1, 2, 1, 2)]
    one, two = (min(seconds for seconds, _ in runs[first::2]) for first in (0, 1))
    is_same = verdict(
        all(files == runs[0][1] for _, files in runs), "one thread and two write the same bytes"
    )
    return (
        verdict(one / two >= 1.85, f"{one:.1f} s on one thread, {two:.1f} s on two: {one / two:.2f} times")
        and is_same
    )


CHECKS: dict[str, Callable[[], bool]] = {
    "small": lambda: all([check_small(SMALL[0], "100k"), check_small(SMALL[1], "110k")]),
    "large": check_large,
    "equal": check_equal,
    "ladder": check_ladder,
    "threads": check_threads,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - CHECKS.keys():
        sys.exit(f"unknown check {unknown.pop()}; choose from {', '.join(CHECKS)}")
    sys.exit(not all([CHECKS[name]() for name in sys.argv[1:] or CHECKS]))
