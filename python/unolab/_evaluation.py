"""Measures a policy against bots."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import EVALUATION_SEED, Changes, Count, PathLike, Rules
from ._bot import Bot
from ._env import Stepper
from ._files import RecordFile
from ._roster import Bots, Entrant, Player, Roster, listed

#: From observations and action masks to one action for each row.
Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]


@dataclass(frozen=True)
class Evaluation:
    """The policy's row of `bots.csv`: its wins among all games, with the 95% interval."""

    games: int
    wins: int
    win_rate: float
    ci_low: float
    ci_high: float
    #: Games that nobody won, by a stalemate or the turn limit. They are among `games`.
    unfinished: int = 0

    @property
    def interval(self) -> tuple[float, float]:
        return self.ci_low, self.ci_high

    def __str__(self) -> str:
        games = "1 game" if self.games == 1 else f"{self.games:,} games"
        unfinished = f", {self.unfinished:,} without a winner" if self.unfinished else ""
        return f"{self.win_rate:.2%} ({self.ci_low:.2%} to {self.ci_high:.2%}) of {games}{unfinished}"


def evaluate(
    policy: Policy | Bot,
    rules: Rules = "classic",
    opponents: Bots = "greedy",
    players: int | None = None,
    games: Count = 100_000,
    seed: int = EVALUATION_SEED,
    set: Changes | None = None,
    *,
    partner: Player = "self",
    num_envs: int = 4096,
    threads: int | None = None,
    record: PathLike | None = None,
    encoding: int | None = None,
) -> Evaluation:
    """Plays the games that `unolab run --bots POLICY,OPPONENTS --seed SEED` would, and counts them all.

    Nothing else has its default seed, so the policy has not learned from these deals.
    The policy gets up to `num_envs` rows at a time, and plays its whole team unless `partner` names a bot.
    `record` is a new file for the games' records, in the order in which they end.
    """
    size, bots = _arguments.number("num_envs", num_envs), listed(opponents)
    version = 1 if encoding is None else encoding
    bot = policy if isinstance(policy, Bot) else Bot(policy, encoding=version, batch_size=size)
    if encoding not in (None, bot.encoding):
        raise ValueError(
            f"bot `{bot.name}` has encoding {bot.encoding}; make it with `Bot(..., encoding={encoding})`"
        )
    options: _native.Options = {
        "size": size,
        "threads": _arguments.optional_number("threads", threads),
        "hidden_state": False,
        "records": record is not None,
        "illegal_loses": False,
        "games": _arguments.number("games", games),
    }
    setup = _arguments.setup(rules, players, set, 1 + len(bots), bot.encoding)
    roster = Roster("opponents", bots, partner)
    stepper = Stepper(_native.Env([setup], options, roster, _arguments.number("seed", seed)))
    file = None if record is None else RecordFile(record)
    with closing(stepper.native):
        step = stepper.reset()
        while True:
            if file is not None:
                file.add(step._endings["records"])
            if (step.seat < 0).all():
                break
            stepper.step_with(Entrant(bot.name, bot), step)
    score = stepper.native.score()
    low, high = score["interval"]
    return Evaluation(score["games"], score["wins"], score["win_rate"], low, high, score["unfinished"])
