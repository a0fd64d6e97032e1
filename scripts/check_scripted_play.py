#!/usr/bin/env python3
"""Measures how the bots play scripted cards that no network was trained on.

`decks` plays 30 decks of `classic` with three held-out cards of strategies/cookbook.jsonl, at 3 to 6 seats.
`search` seats `mcts` among `network` bots under the same decks. `spelled` compares scripts with the named
effects that they spell.

Usage: scripts/check_scripted_play.py [decks] [search] [spelled] [--seed 1] [--games 12000] [--network NAME]
"""

import argparse
import json
import random
import shlex
import sys
from dataclasses import dataclass
from typing import Any

from common import PROJECT, Share, mean_of, share, verdict

DECKS = 30
SPELLED = {"swap": "you swap with chosen", "aim_draw2": "chosen draws 2", "all_draw1": "others draw 1"}
# These are held out, but the training has a card with the same script or nearly so.
TWINS = {"Color run", "Draw to the color", "Hands to the left", "Vote one down"}
SEARCH = "mcts:iterations=100"
# A search plays this many times fewer games.
SEARCH_COST = 30


@dataclass
class Deck:
    titles: list[str]
    changes: dict[str, str]
    players: int

    def flags(self) -> str:
        changes = " ".join(f"--set {shlex.quote(f'{key}={value}')}" for key, value in self.changes.items())
        return f"--players {self.players} {changes}"

    def __str__(self) -> str:
        return f"{self.players} seats: {'; '.join(self.titles)}"


def dotted(table: dict[str, Any], stem: str = "") -> dict[str, str]:
    """The options of a table, as --set spells them."""
    changes: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            changes |= dotted(value, f"{stem}{key}.")
        elif isinstance(value, list):
            changes[stem + key] = "+".join(value)
        else:
            changes[stem + key] = json.dumps(value) if isinstance(value, bool) else str(value)
    return changes


def held_out_cards() -> dict[str, dict[str, str]]:
    """By title: the entries that add a card with a script or an answer, and that fit any table."""
    lines = (PROJECT / "strategies" / "cookbook.jsonl").read_text(encoding="utf-8").splitlines()
    cards = {}
    for entry in map(json.loads, lines):
        rules, ranks = entry["rules"], entry["rules"].get("ranks", {})
        has_script = "answer_when" in rules or any(" " in rank["effect"] for rank in ranks.values())
        if (
            entry["held_out"]
            and entry["title"] not in TWINS
            and ranks
            and has_script
            and "teams" not in rules
        ):
            cards[entry["title"]] = dotted(rules)
    return cards


def random_decks(chance: random.Random) -> list[Deck]:
    cards, decks = held_out_cards(), list[Deck]()
    while len(decks) < DECKS:
        titles = chance.sample(sorted(cards), 3)
        changes = {key: value for title in titles for key, value in cards[title].items()}
        if len(changes) == sum(len(cards[title]) for title in titles):
            decks.append(Deck(titles, changes, 3 + len(decks) % 4))
    return decks


def check_decks(decks: list[Deck], bots: str, run: str, least: tuple[float, float]) -> bool:
    """`least` is for the mean, and for the worst deck."""
    shares = []
    for deck in decks:
        shares.append(share(f"{run} --bots {bots} {deck.flags()}", deck.players))
        print(f"{shares[-1]}  {deck}", flush=True)
    mean, worst = mean_of(shares), min(shares)
    results = [
        verdict(mean.value >= least[0], f"{bots}: mean {mean:.3f} of a fair share"),
        verdict(worst.value >= least[1], f"{bots}: least {worst} of a fair share"),
    ]
    return all(results)


def check_spelled(bots: str, run: str) -> bool:
    results = []
    for players in (2, 4):
        for named, script in SPELLED.items():
            flags = (
                f"{run} --bots {bots} --players {players} --set ranks.own.copies=2 --set ranks.own.effect="
            )
            before, after = (share(flags + shlex.quote(effect), 100) for effect in (named, script))
            gap = Share(after.value - before.value, 2 * mean_of([before, after]).margin)
            text = f"{bots}, {players} seats: {before:.1f}% with {named}, {gap:+.1f} points as a script"
            results.append(verdict(abs(gap.value) <= 1, text))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="decks, search or spelled; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=12_000)
    parser.add_argument("--network")
    given = parser.parse_args()
    parts, decks = given.parts or ["decks", "search", "spelled"], random_decks(random.Random(given.seed))
    network, search = (bot + f":network={given.network}" * bool(given.network) for bot in ("network", SEARCH))

    def run(games: int) -> str:
        return f"--seed {given.seed} --games {games}"

    results = []
    if "decks" in parts:
        results.append(check_decks(decks, "greedy,random", run(given.games), (1.25, 1.05)))
        results.append(check_decks(decks, f"{network},greedy", run(given.games), (1.2, 1)))
    if "search" in parts:
        results.append(check_decks(decks, f"{search},{network}", run(given.games // SEARCH_COST), (1, 0)))
    if "spelled" in parts:
        for bots in ("greedy,random", "casual,random", f"{network},greedy"):
            results.append(check_spelled(bots, run(10 * given.games)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
