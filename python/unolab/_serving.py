"""A policy as a program that speaks the protocol."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from ._bot import Bot
from ._game import Game


def serve(policy: Bot | Callable[..., ArrayLike]) -> None:
    """The whole program of an external bot whose strategy file has an `encoding`.

    The policy gets what it would get as a `Bot`, one row at a time. What it prints goes to the bot's log.
    """
    bot = policy if isinstance(policy, Bot) else Bot(policy)
    start: dict[str, Any] = {}
    events: list[dict[str, Any]] = []
    # Whatever else writes to standard output from here on, a native library too, goes to the log.
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for message in map(json.loads, sys.stdin):
            if message["type"] == "hello":
                print(json.dumps({"protocol": 1}), file=answers, flush=True)
            elif message["type"] == "start":
                start, events = message, []
                if "encoding" not in start or (isinstance(policy, Bot) and start["encoding"] != bot.encoding):
                    raise SystemExit(f"unolab.serve needs `encoding = {bot.encoding}` in its strategy file")
            elif message["type"] == "decide":
                first, events = not events, events + message["events"]
                game = partial(_game, start, events, message)
                action = bot._decide_once(
                    message["observation"], message["action_mask"], first, start["seed"], game
                )
                print(json.dumps({"action": action}), file=answers, flush=True)


def _game(start: dict[str, Any], events: list[dict[str, Any]], question: dict[str, Any]) -> Game:
    """With the seed that the library gives a batch's game."""
    seed = start["seed"] + question["view"]["turns"]
    table = start["rules"], start["players"], start["seat"]
    return Game.from_events(*table, events, seed, asks=question["asks"], encoding=start["encoding"])
