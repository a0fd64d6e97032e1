#!/usr/bin/env python3
"""Measures a bot among `greedy` bots under 30 random rule sets. They are drawn otherwise than training's.

Usage: scripts/check_any_rules.py [--bot network] [--seed 1] [--games 20000]
"""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import command, mean_of, share, verdict

RULE_SETS = 30
PRESETS = ["classic", "super", "extreme", "classic112", "no_mercy"]
SWITCH = "true false"
OPTIONS = {
    "decks": "1 2 3",
    "hand_size": "4 5 6 8 10 12",
    "opening": "official acts inert number",
    "draw": "one until_playable",
    "max_draw": "2 3 5",
    "trains": "off consecutive gapped",
    "draw_stacking": "off same any rising",
    "skip_stacking": "off from_self from_next",
    "deflect": "off same_color match",
    "wild4": "free restricted challenge",
    "wild4_color": "on_play on_pickup",
    "hand_limit": "0 15 20 30",
    "jump_in": "numbers cancels adds",
    "teams": "2 3",
    "match_to": "100 250",
    "play_drawn": SWITCH,
    "must_play": SWITCH,
    "must_play_drawn": SWITCH,
    "sets": SWITCH,
    "two_matches_draw2": SWITCH,
    "skip_reversing": SWITCH,
    "wild_cancels": SWITCH,
    "finish_on_wild": SWITCH,
    "finish_on_wild4": SWITCH,
    "finish_on_action": SWITCH,
    "two_player_reverse_skips": SWITCH,
    "penalty_ends_turn": SWITCH,
}
EFFECTS = (
    "skip skip2 reverse draw1 draw2 draw4 pickup reverse_skip again push_back rotate swap discard shed "
    "reverse_draw2 aim_draw2 all_draw1 discard_color shuffle_hands roulette"
)


@dataclass
class RuleSet:
    preset: str
    players: int
    changes: dict[str, str]

    def flags(self) -> str:
        changes = " ".join(f"--set {key}={value}" for key, value in self.changes.items())
        return f"--rules {self.preset} --players {self.players} {changes}"

    def sides(self) -> int:
        return int(self.changes.get("teams", self.players))


def random_rule_set(chance: random.Random) -> RuleSet:
    """A preset with one to five options set, one to three effects given to numbers, and often a rank."""
    options = chance.sample(list(OPTIONS), chance.randint(1, 5))
    changes = {option: chance.choice(OPTIONS[option].split()) for option in options}
    for number in chance.sample(range(10), chance.randint(1, 3)):
        changes[f"effects.{number}"] = chance.choice(EFFECTS.split())
    if chance.random() < 0.5:
        changes["ranks.own.wild"] = chance.choice(SWITCH.split())
        changes["ranks.own.copies"] = str(chance.randint(1, 4))
        changes["ranks.own.effect"] = chance.choice(EFFECTS.split())
    return RuleSet(chance.choice(PRESETS), chance.randint(2, 6), changes)


def playable_rule_set(chance: random.Random, scratch: Path) -> RuleSet:
    while True:
        rules = random_rule_set(chance)
        trial = command(f"run {rules.flags()} --dry-run", scratch)
        if subprocess.run(trial, capture_output=True, check=False).returncode == 0:
            return rules


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="network")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=20_000)
    given = parser.parse_args()
    chance, shares = random.Random(given.seed), []
    for _ in range(RULE_SETS):
        with tempfile.TemporaryDirectory() as folder:
            rules = playable_rule_set(chance, Path(folder))
        run = f"--bots {given.bot},greedy --games {given.games} --seed {given.seed}"
        shares.append(share(f"{run} {rules.flags()}", rules.sides()))
        print(f"{shares[-1]}  {rules.flags().replace('--set ', '')}", flush=True)
    mean, least = mean_of(shares), min(shares)
    results = [
        verdict(mean.value >= 1.4, f"mean {mean:.3f} of a fair share"),
        verdict(least.value >= 1, f"least {least} of a fair share"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
