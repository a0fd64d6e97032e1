"""One game."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import Changes, PathLike


@dataclass(frozen=True)
class Outcome:
    """The result of a finished game."""

    end: Literal["won", "stalemate", "turn_limit"]
    #: In a match, the winning team's lowest seat.
    winner: int | None
    turns: int
    #: The winner's score, or 0.
    points: int
    #: By seat: 1 for the winner and its partners, else 0.
    payoffs: tuple[float, ...]
    #: Under `play_on`: the seats in the order of their places.
    places: tuple[int, ...] = ()


class Advice(NamedTuple):
    """What a bot would do, and what it thinks if it can tell."""

    action: str
    #: By the name of each legal action.
    probabilities: dict[str, float] | None
    #: The chance that the seat to act wins.
    value: float | None


class Game:
    """A game or a match, always at a decision or at its end. Forced moves are made for you.

    Names of actions and numbers of seats are those of records. `copy.copy` and `pickle` are exact.
    """

    def __init__(
        self,
        rules: PathLike = "classic",
        players: int | None = None,
        seed: int | None = 0,
        set: Changes | None = None,
        *,
        encoding: int = 1,
    ) -> None:
        _arguments.check_encoding(encoding)
        self._setup = _arguments.setup(rules, players, set, usual_players=2)
        self._game = _native.Game(self._setup, _arguments.seed_or_fresh(seed))

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._game, game._setup = native, native.setup()
        return game

    @property
    def players(self) -> int:
        return self._setup.players()

    @property
    def rules(self) -> dict[str, Any]:
        """Every option, as a record holds them."""
        return dict(json.loads(self._setup.rules_json()))

    @property
    def actions(self) -> list[str]:
        """The name of each action number for the seat to act. Only the `seat-N` names depend on that seat."""
        return self._setup.actions(self.to_act or 0)

    @property
    def features(self) -> list[str]:
        """The name of each column of an observation."""
        return self._setup.features()

    @property
    def hidden_features(self) -> list[str]:
        """The name of each column of the hidden state."""
        return self._setup.hidden_features()

    @property
    def to_act(self) -> int | None:
        """The seat that must decide, or None at the end."""
        return self._game.to_act()

    @property
    def asks(self) -> str | None:
        """The kind of question, such as `play`, `color` or `jump_in`."""
        return self._game.asks()

    @property
    def outcome(self) -> Outcome | None:
        """The result, or None until the end."""
        if (text := self._game.outcome_json()) is None:
            return None
        fields = json.loads(text)
        return Outcome(**fields | {key: tuple(fields[key]) for key in ("payoffs", "places")})

    def legal(self) -> list[str]:
        """The names of the legal actions: two or more, or none at the end."""
        return self._game.legal()

    def action_mask(self) -> NDArray[np.bool_]:
        """For each action number, whether it is legal."""
        return self._game.action_mask()

    def step(self, action: str | SupportsIndex) -> None:
        """Takes an action by its name or number. An illegal one raises `ValueError` and changes nothing."""
        if isinstance(action, str):
            self._game.step_by_name(action)
        else:
            self._game.step_by_number(_arguments.whole("action, unless it is a name", action))

    def reset(self, seed: int) -> None:
        """Deals a new game under the same rules."""
        self._game.reset(_arguments.number("seed", seed))

    def view(self, seat: int) -> dict[str, Any]:
        """What a seat sees: the `view` that an external bot gets, and the `play_pile` under the top card."""
        return dict(json.loads(self._game.view_json(self._seat(seat))))

    def events(self, seat: int) -> list[dict[str, Any]]:
        """Everything that a seat has seen happen, as an external bot gets it."""
        return list(json.loads(self._game.events_json(self._seat(seat))))

    def observation(self, seat: int) -> NDArray[np.uint8]:
        """What a seat sees and remembers, with a value for each of `features`."""
        return self._game.observation(self._seat(seat))

    def hidden_state(self, seat: int) -> NDArray[np.uint8]:
        """What that seat may not know, with a value for each of `hidden_features`."""
        return self._game.hidden_state(self._seat(seat))

    def record(self) -> dict[str, Any]:
        """The game so far. `json.dumps` makes it a line for `unolab replay`."""
        return dict(json.loads(self._game.record_json()))

    def resample(self, seat: int, seed: int) -> Game:
        """A new game with other hidden cards and later draws, in which `seat` has seen the same events.

        Unless `seat` is to act, the new game goes on through forced moves to its own next decision: that
        another seat is asked would tell of its cards.
        """
        return self._of(self._game.resample(self._seat(seat), _arguments.number("seed", seed)))

    def ask(self, bot: PathLike, seed: int | None = None) -> Advice:
        """What a bot would do for the seat to act. Only another `seed` gives another answer."""
        answer = self._game.ask(_arguments.text("bot", bot), _arguments.optional_number("seed", seed))
        shares = answer["probabilities"]
        probabilities = None if shares is None else dict.fromkeys(self.legal(), 0.0) | dict(shares)
        return Advice(answer["action"], probabilities, answer["value"])

    def copy(self) -> Game:
        """The same game, with the same cards to come."""
        return self._of(self._game.copy())

    def _seat(self, seat: object) -> int:
        return _arguments.position("seat", seat, self._setup.players())

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __getstate__(self) -> str:
        return self._game.save()

    def __setstate__(self, saved: str) -> None:
        self._game = _native.Game.load(saved)
        self._setup = self._game.setup()

    def __repr__(self) -> str:
        state = self.outcome or f"seat {self.to_act} to choose from {', '.join(self.legal())}"
        return f"<unolab.Game of {self.players} seats: {state}>"
