"""Measure how often intervals cover a known truth, and how often verdicts are false.

python scripts/check_intervals.py [rounds] [teams] [matches] [stopping] [verdicts]
"""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import rows, unolab, verdict

EQUAL_NUMBERS = "--set copies.0=2 " + " ".join(
    f"--set copies.{rank}=0" for rank in ["skip", "reverse", "draw2", "wild", "wild4"]
)
# A `random` bot in all but its use of random numbers. Bots with the same code play the same game in both
# seatings, which would make the checks too easy.
TWIN = "random:wild_weight=1.000001"


def count(seeds: int, arguments: str, test: Callable[[Path, str], bool]) -> int:
    """For how many seeds a test of the results folder and the printed answer holds."""

    def trial(seed: int) -> bool:
        with tempfile.TemporaryDirectory() as out:
            return test(Path(out), unolab(f"{arguments} --seed {seed} --threads 1", Path(out)))

    with ThreadPoolExecutor(4) as pool:
        return sum(pool.map(trial, range(seeds)))


def coverage(name: str, arguments: str, file: str, truth: float, games: int = 2000, **wanted: str) -> bool:
    def covers(out: Path, _: str) -> bool:
        [row] = rows(out / file, **wanted)
        return float(row["ci_low"]) <= truth <= float(row["ci_high"])

    hits = count(1000, f"{arguments} --games {games}", covers)
    return verdict(925 <= hits <= 975, f"{name}: {hits} of 1000 intervals cover {truth:.3g}")


def false_verdicts(study: Callable[[int], str], kinds: dict[str, str]) -> bool:
    """Between equals, each kind of claim (a name and a pattern) may be made in 7.5% of 400 seeds."""

    def answer(seed: int) -> str:
        with tempfile.TemporaryDirectory() as out:
            return unolab(f"{study(seed)} --threads 1", Path(out))

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(answer, range(400)))
    claims = {name: sum(bool(re.search(words, said)) for said in answers) for name, words in kinds.items()}
    results = [
        verdict(made <= 30, f"{name}: claimed in {made} of 400 seeds") for name, made in claims.items()
    ]
    return all(results)


def seeded(arguments: str) -> Callable[[int], str]:
    return lambda seed: f"{arguments} --seed {seed}"


def told_as_cards(comparison: str, scratch: Path) -> Callable[[int], str]:
    """No card's effect is idle, so this has `cards` judge the variants of a comparison between equals."""
    unolab(comparison, scratch / "cards")
    manifest = json.loads((scratch / "cards" / "run.json").read_text())

    def study(seed: int) -> str:
        path = scratch / str(seed) / "run.json"
        path.parent.mkdir()
        settings = manifest["settings"] | {"command": "cards", "seed": seed}
        path.write_text(json.dumps(manifest | {"seed": seed, "settings": settings}))
        return f"run {path}"

    return study


def renamed_skips(path: Path, variants: int) -> str:
    """A comparison of variants that differ only in which number acts as a skip."""
    tables = [f"[[variants]]\nname = 'on {rank}'\nset.effects.{rank} = 'skip'\n" for rank in range(variants)]
    path.write_text("".join(tables))
    return f"run {path} {EQUAL_NUMBERS} --bots random --skill {TWIN},random --games 100"


def verdicts(scratch: Path) -> list[bool]:
    entry = {"an entry is above or below its fair share": "(above|below) its fair share"}
    table = f"run --stats outcomes --bots {TWIN},random --games 200"
    grid = {
        "a grid's overview finds a change": "(rises?|falls?) (by|from)|depends on who plays",
        "a grid's effect depends on the cell": r"Yes[.,]",
        "skill pays, or does harm": "Skill pays|does worse",
    }
    ends = {"variants differ in how many games are won": "differ in how many games are won"}
    leader = {
        "a tournament has a leader": "has the highest rating",
        "its leader wins a matchup": r"is fair\.",
    }
    three, six = (renamed_skips(scratch / f"{variants}.toml", variants) for variants in (3, 6))
    # Seat 0 does have an edge of about a point, which counts against this check.
    away = {"seat 0 has an edge, with a seat away": "first player wins (more|less)"}
    change = {"a comparison finds a change": "┆ +(rises|falls|depends) ┆", "a variant leads": "Highest"}
    draws = " ".join(f"--set effects.{rank}=draw2" for rank in range(4))
    equal_cards = f"cards {EQUAL_NUMBERS} {draws} --bots random --skill off --games 400"
    ties = {"equal cards that matter get an order": "card shapes the game most|┆ [1-4] +┆|┆ 1 to [23], tied"}
    return [
        false_verdicts(seeded(f"{table} --players 10"), entry),
        false_verdicts(seeded(f"{table} --players 4 --set table_changes=0:3:leave"), away),
        false_verdicts(seeded(f"{three} --set max_turns=40"), change | ends),
        false_verdicts(seeded(f"{three} --vary players=2,3,4,5"), grid),
        false_verdicts(seeded(equal_cards), ties),
        false_verdicts(told_as_cards(six, scratch), {"a card matters": "These clearly"}),
        false_verdicts(seeded(f"tournament --bots {TWIN},random,{TWIN},random --games 200"), leader),
    ]


def rounds(_: Path) -> list[bool]:
    compare = "compare --vary rules=classic,extreme --skill off --panel off --stats outcomes"
    return [
        coverage(
            "win rate among equal bots", "run --panel off --stats outcomes", "bots.csv", 0.25, entry="0"
        ),
        coverage("its difference", compare, "differences.csv", 0, metric="win_rate_0"),
        coverage(
            "opening value among equal numbers",
            f"run --panel off {EQUAL_NUMBERS}",
            "cards.csv",
            0,
            card_rank="9",
        ),
    ]


def teams(_: Path) -> list[bool]:
    two, three = (
        "run --panel off --stats outcomes --set teams=2",
        "run --panel off --stats outcomes --set teams=3",
    )
    skill = f"compare --set teams=2 --vary decks=1,2 --stats outcomes --bots random --skill {TWIN},random"
    numbers = f"run --set teams=2 --bots random {EQUAL_NUMBERS}"
    return [
        coverage("win rate among two equal teams", two, "bots.csv", 1 / 2, 1000, entry="0"),
        coverage("among three", three, "bots.csv", 1 / 3, 900, entry="0"),
        coverage(
            "skill edge between equal teams",
            skill,
            "summary.csv",
            0,
            500,
            variant="decks=1",
            metric="skill_edge",
        ),
        coverage("a team's opening value", numbers, "cards.csv", 0, 500, card_rank="9"),
    ]


def matches(_: Path) -> list[bool]:
    match = "run --panel off --stats outcomes --set match_to=500"
    lowest = "run --panel off --stats outcomes --set match_to=200 --set scoring=lowest --set teams=2"
    return [
        coverage("win rate among equal bots in a match", match, "bots.csv", 1 / 4, 400, entry="0"),
        coverage("in a match of teams, lowest total wins", lowest, "bots.csv", 1 / 2, 400, entry="0"),
    ]


def stopping(scratch: Path) -> list[bool]:
    equal = f"tournament --stats outcomes --bots random,{TWIN} --sprt 20"
    wrong = count(200, equal, lambda _, said: "is better than" in said)
    results = [verdict(wrong <= 18, f"--sprt calls one of two equal bots better {wrong} times in 200")]

    unequal = "tournament --stats outcomes --bots random:wild_weight=4,random"
    unolab(f"{unequal} --games 4m --seed 1000", scratch)
    lead = float(rows(scratch / "ratings.csv")[1]["elo"])
    found = count(200, f"{unequal} --sprt {lead}", lambda _, said: "random is better than" in said)
    results.append(
        verdict(found >= 180, f"--sprt finds a lead of just its margin ({lead:.1f} Elo) {found} times in 200")
    )
    return results


CHECKS = {check.__name__: check for check in (rounds, teams, matches, stopping, verdicts)}


def main() -> int:
    names = sys.argv[1:] or list(CHECKS)
    if unknown := [name for name in names if name not in CHECKS]:
        print(f"unknown check `{unknown[0]}`; choose from {', '.join(CHECKS)}", file=sys.stderr)
        return 2
    results = []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            results += CHECKS[name](Path(scratch))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
