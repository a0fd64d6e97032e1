"""A short unolab bot to copy: it plays its longest color and saves its wilds.

Run it with: unolab tournament --bots strategies/python-bot.toml,greedy --games 2000
Standard output is for answers only; write logs to standard error.
"""

import json
import math
import random
import sys
from typing import Any

COLORS = {"red": "r-", "yellow": "y-", "green": "g-", "blue": "b-"}


def decide(question: dict[str, Any], rng: random.Random) -> str:
    """Return one of question["legal"]."""
    view = question["view"]

    def score(action: str) -> float:
        if action.startswith("seat-"):
            # Swap with, or aim at, the opponent who is nearest to winning.
            seat = int(action[5:])
            return -math.inf if seat in view.get("partners", []) else -view["hand_sizes"][seat]
        prefix = COLORS.get(action, action[:2])
        if prefix in COLORS.values():
            held = sum(card.startswith(prefix) for card in view["hand"])
            # The longest color is also the one to name, for a wild and for a roulette.
            return 1 / held if question["asks"] in ("discard", "lay_under", "give") else held
        if action in view["hand"]:
            # A card without a color is a wild, whatever the rules call it.
            return 0.005 if action == "wild4" else 0.01
        # Any card beats `draw`, `accept` and `pass`, so the bot stacks and jumps in when it can.
        return -1 if action == "challenge" else 0

    legal: list[str] = question["legal"]
    return max(legal, key=lambda action: (score(action), rng.random()))


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"protocol": 1}), flush=True)
        elif message["type"] == "start":
            # Starting afresh from this seed makes every game repeatable.
            rng.seed(message["seed"])
        elif message["type"] == "decide":
            print(json.dumps({"action": decide(message, rng)}), flush=True)


if __name__ == "__main__":
    main()
