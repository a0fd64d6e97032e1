"""The benchmark, and rule sets to train on."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _arguments, _native
from ._arguments import Count, PathLike
from ._bot import Bot
from ._roster import Roster


class Cell(NamedTuple):
    """The bot among copies of one opponent, under one rule set."""

    rules: str
    players: int
    opponent: str
    games: int
    wins: int
    win_rate: float
    #: The win rate as a multiple of the fair share, and its 95% interval.
    multiple: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Benchmark:
    """How a bot has done on the suite. `pandas.DataFrame(it.cells)` is its table."""

    suite: str
    bot: str
    #: The mean of the cells' multiples, and its 95% interval.
    score: float
    interval: tuple[float, float]
    cells: list[Cell] = field(repr=False)
    summary: str = field(repr=False)

    def __str__(self) -> str:
        return self.summary


def benchmark(bot: PathLike | Bot, games: Count | None = None, threads: int | None = None) -> Benchmark:
    """Plays the fixed suite `v1`. `games` are for each of its cells. A trained `Bot` needs `encoding=2`."""
    roster = Roster()
    numbers = _arguments.optional_number("games", games), _arguments.optional_number("threads", threads)
    name = roster.name_of("bot", bot)
    roster.warn_of_changing_columns()
    fields = _native.benchmark(name, roster.entrants, *numbers)
    fields["cells"] = [Cell(*cell) for cell in fields["cells"]]
    return Benchmark(**fields)


def random_rules(seed: int) -> tuple[dict[str, Any], int]:
    """Rules and a number of seats, from the distribution that the general network was trained on."""
    setup = _native.Setup.random(_arguments.number("seed", seed))
    return json.loads(setup.rules_json()), setup.players()
