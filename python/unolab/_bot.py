"""A Python function as a bot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native

if TYPE_CHECKING:
    from ._game import Game


@dataclass(frozen=True, eq=False)
class Batch:
    """Decisions in many games, one a row: what the policy of a `Bot(batch=True)` gets."""

    #: Rows x features.
    observation: NDArray[np.uint8]
    #: Rows x actions.
    action_mask: NDArray[np.bool_]
    #: A small number that stays with one seat of one game, as the index of a recurrent state.
    slot: NDArray[np.int64]
    #: True at that slot's first decision in a game.
    first: NDArray[np.bool_]
    #: That seat's own seed for the game, from which a policy can take repeatable chance.
    seed: NDArray[np.int64]
    _game_at: Callable[[int], Game] = field(repr=False)

    def game(self, row: int) -> Game:
        """A game that fits what this row's seat knows, with hidden cards of its own."""
        return self._game_at(_arguments.position("row", row, len(self)))

    def __len__(self) -> int:
        return len(self.slot)


class Bot:
    """A policy that can play wherever a bot is named.

    It is called as `policy(observations, masks)`, or with `batch=True` as `policy(batch)`, and returns the
    number of an action for each row. It gets up to `batch_size` rows at a time, always on the thread that
    called unolab. `stateless=True` promises that it carries nothing from one game to the next; only then does
    it meet a deal twice.
    """

    def __init__(
        self,
        policy: Callable[..., ArrayLike],
        name: str | None = None,
        *,
        encoding: int = 1,
        stateless: bool = False,
        batch: bool = False,
        batch_size: int = 1024,
    ) -> None:
        if not callable(policy):
            raise _arguments.wrong("policy", "a function from observations and masks to actions", policy)
        if not isinstance(name, str | None):
            raise _arguments.wrong("name", "a text", name)
        for flag, value in (("stateless", stateless), ("batch", batch)):
            if not isinstance(value, bool | np.bool_):
                raise _arguments.wrong(flag, "True or False", value)
        own_name = getattr(policy, "__name__", "")
        self.policy = policy
        self.name: str = (own_name if own_name.isidentifier() else "policy") if name is None else name
        self.encoding, self.stateless, self.batch = _arguments.version(encoding), bool(stateless), bool(batch)
        self.batch_size = _arguments.number("batch_size", batch_size)
        self._slots = _native.Slots(self)

    def _checked(self, actions: object, rows: int) -> NDArray[np.int64]:
        return _arguments.checked_actions("the policy's actions", actions, rows)

    def _decide_once(
        self,
        observation: ArrayLike,
        mask: ArrayLike,
        first: bool,
        seed: int,
        game: Callable[[], Game],
        slot: int = 0,
    ) -> int:
        arrays = np.array([observation], np.uint8), np.array([mask], np.bool_)
        if self.batch:
            slots, seeds = np.array([slot], np.int64), np.array([seed], np.int64)
            actions = self.policy(Batch(*arrays, slots, np.array([first]), seeds, lambda _: game()))
        else:
            actions = self.policy(*arrays)
        try:
            return int(self._checked(actions, 1)[0])
        except ValueError as fault:
            raise ValueError(f"bot `{self.name}` failed: {fault}") from None

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_slots"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._slots = _native.Slots(self)

    def __repr__(self) -> str:
        return f"<unolab.Bot {self.name}>"
