"""Turns the bots that a call names into what the library reads."""

import itertools
import numbers
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import PathLike
from ._bot import Batch, Bot
from ._game import Game

#: One bot, or a dict of bots with weights, of which one is drawn for each game.
Player: TypeAlias = PathLike | Bot | Mapping[Any, float]
Bots: TypeAlias = Player | Iterable[Player]


@dataclass(frozen=True)
class Entrant:
    """A `Bot` under the name that it has in one call. The library calls these methods."""

    name: str
    bot: Bot

    def act(
        self, rows: int, observation: NDArray[np.uint8], mask: NDArray[np.bool_], places: _native.Positions
    ) -> ArrayLike:
        arrays = observation.reshape(rows, -1), mask.reshape(rows, -1)
        if not self.bot.batch:
            return self.bot.policy(*arrays)
        slot, first, seed = places.slot(), places.first(), places.seed()
        return self.bot.policy(Batch(*arrays, slot, first, seed, lambda row: Game._of(places.game(row))))

    def checked(self, actions: object, rows: int) -> NDArray[np.int64]:
        return self.bot._checked(actions, rows)


def listed(value: object) -> list[Any]:
    """One item for each seat or team."""
    if isinstance(value, str):
        return [bot.strip() for bot in value.split(",")]
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping | set | frozenset):
        return [_copied(player) for player in value]
    return [_copied(value)]


def _copied(player: object) -> object:
    if isinstance(player, Mapping):
        return dict(player)
    return os.fsdecode(player) if isinstance(player, os.PathLike) else player


class Roster:
    def __init__(self, argument: str = "bots", bots: Iterable[object] = (), partner: object = None) -> None:
        self.entrants: list[Entrant] = []
        bots = list(bots)
        named = (bot for it in (*bots, partner) for bot in (it if isinstance(it, Mapping) else [it]))
        self._others = {bot for bot in named if isinstance(bot, str)}
        self.bots = [self._mixture(argument, player) for player in bots]
        self.partner = None if partner is None else self._mixture("partner", partner)

    def name_of(self, argument: str, bot: object) -> str:
        """As `--bots` takes it. Two `Bot`s of one name are told apart by a number."""
        if callable(bot) or not isinstance(bot, Bot):
            return _arguments.bot_name(argument, bot)
        if not any(entrant.bot is bot for entrant in self.entrants):
            taken = self._others | {entrant.name for entrant in self.entrants}
            names = itertools.chain([bot.name], (f"{bot.name} #{copy}" for copy in itertools.count(2)))
            self.entrants.append(Entrant(next(name for name in names if name not in taken), bot))
        return next(f"@{entrant.name}" for entrant in self.entrants if entrant.bot is bot)

    def warn_of_changing_columns(self) -> None:
        """For a call that has several rule sets."""
        for name in (entrant.name for entrant in self.entrants if entrant.bot.encoding == 1):
            warnings.warn(
                f"bot `{name}` has encoding 1, and so can get other features under each rule set;"
                " `Bot(..., encoding=2)` gets the same under all",
                stacklevel=3,
            )

    def _mixture(self, argument: str, player: object) -> list[tuple[str, float]]:
        if not isinstance(player, Mapping):
            return [(self.name_of(argument, player), 1.0)]
        for weight in player.values():
            if not isinstance(weight, numbers.Real):
                raise _arguments.wrong(argument, "a number as the weight of a bot", weight)
        return [(self.name_of(argument, bot), float(weight)) for bot, weight in player.items()]
