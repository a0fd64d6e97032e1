"""Measures a policy against bots."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import EVALUATION_SEED, Bots, Changes, Count, PathLike
from ._env import Stepper, checked_actions
from ._files import RecordFile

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
    policy: Policy,
    rules: PathLike = "classic",
    opponents: Bots = "greedy",
    players: int | None = None,
    games: Count = 100_000,
    seed: int = EVALUATION_SEED,
    set: Changes | None = None,
    *,
    partner: PathLike = "self",
    num_envs: int = 4096,
    threads: int | None = None,
    record: PathLike | None = None,
    encoding: int = 1,
) -> Evaluation:
    """Plays the games that `unolab run --bots POLICY,OPPONENTS --seed SEED` would, and counts them all.

    Nothing else has its default seed, so the policy has not learned from these deals.
    The policy gets up to `num_envs` rows at a time, and plays its whole team unless `partner` names a bot.
    `record` is a new file for the games' records, in the order in which they end.
    """
    if not callable(policy):
        raise _arguments.wrong("policy", "a function from observations and masks to actions", policy)
    _arguments.check_encoding(encoding)
    names = _arguments.bots("opponents", opponents)
    options: _native.Options = {
        "size": _arguments.number("num_envs", num_envs),
        "threads": _arguments.optional_number("threads", threads),
        "hidden_state": False,
        "records": record is not None,
        "illegal_loses": False,
        "games": _arguments.number("games", games),
    }
    setup = _arguments.setup(rules, players, set, usual_players=1 + len(names))
    partner, seed = _arguments.text("partner", partner), _arguments.number("seed", seed)
    stepper = Stepper(_native.Env(setup, options, names, partner, seed))
    actions = np.zeros(stepper.size, np.int64)
    file = None if record is None else RecordFile(record)
    with closing(stepper.native):
        step = stepper.reset()
        while True:
            if file is not None:
                file.add(step._endings["records"])
            rows = np.flatnonzero(step.seat >= 0)
            if len(rows) == 0:
                break
            # Indexing copies, so the policy may keep or change what it gets.
            chosen = policy(step.observation[rows], step.action_mask[rows])
            actions[rows] = checked_actions("the policy's actions", chosen, len(rows))
            stepper.step(actions, out=step)
    score = stepper.native.score()
    low, high = score["interval"]
    return Evaluation(score["games"], score["wins"], score["win_rate"], low, high, score["unfinished"])
