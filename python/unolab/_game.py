"""One game."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import Changes, PathLike, Rules
from ._bot import Bot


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
        rules: Rules = "classic",
        players: int | None = None,
        seed: int | None = 0,
        set: Changes | None = None,
        *,
        game: int = 0,
        chance: Literal["seeded", "explicit"] = "seeded",
        encoding: int = 1,
    ) -> None:
        if chance not in ("seeded", "explicit"):
            raise _arguments.wrong("chance", "'seeded' or 'explicit'", chance)
        self._setup = _arguments.setup(rules, players, set, 2, encoding)
        self._game = _native.Game(
            self._setup, _arguments.seed_or_fresh(seed), _arguments.number("game", game)
        )
        if chance == "explicit":
            self._game.reset_with_explicit_chance()

    @classmethod
    def from_record(
        cls, record: Mapping[str, Any] | str, decisions: int | None = None, *, encoding: int = 1
    ) -> Game:
        """The game of a record, or of one line of a record file, after so many decisions or after all.

        As long as it takes the record's further actions, it gets the record's cards.
        """
        if not (isinstance(record, Mapping) or (isinstance(record, str) and "{" in record)):
            raise _arguments.wrong("record", "a dict, or one line of a record file", record)
        line = record if isinstance(record, str) else _arguments.json_text("record", dict(record))
        count = None if decisions is None else _arguments.whole("decisions", decisions)
        if count is not None and not 0 <= count < 2**32:
            raise _arguments.wrong("decisions", "a number from 0 to those of the record", decisions)
        return cls._of(_native.Game.from_record(line, count, _arguments.version(encoding)))

    @classmethod
    def from_events(
        cls,
        rules: Rules,
        players: int,
        seat: int,
        events: Iterable[Mapping[str, Any]],
        seed: int | None = 0,
        *,
        asks: str | None = None,
        encoding: int = 1,
    ) -> Game:
        """A world that fits all the events that a seat has been told since the protocol's `start`.

        It stands at that seat's next question. A seat can be asked twice with no event between, as after it
        has ended a set, so pass the `asks` of the `decide` message too.
        """
        setup = _arguments.setup(rules, players, None, 2, encoding)
        if isinstance(events, str | Mapping) or not isinstance(events, Iterable):
            raise _arguments.wrong("events", "a list of dicts", events)
        text, seat = (
            _arguments.json_text("events", list(events)),
            _arguments.position("seat", seat, setup.players()),
        )
        asks = None if asks is None else _arguments.text("asks", asks)
        return cls._of(
            _native.Game.from_events(setup, seat, text, asks, _arguments.seed_or_fresh(seed)), setup
        )

    @classmethod
    def _of(cls, native: _native.Game, setup: _native.Setup | None = None) -> Game:
        game = cls.__new__(cls)
        game._game, game._setup = native, setup or native.setup()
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
        return self._setup.actions(self._game.to_act() or 0)

    @property
    def features(self) -> list[str]:
        """The name of each column of an observation."""
        return self._setup.features()

    @property
    def hidden_features(self) -> list[str]:
        """The name of each column of the hidden state."""
        return self._setup.hidden_features()

    @property
    def encoding(self) -> int:
        """The version of `actions` and `features`."""
        return self._setup.encoding()

    @property
    def to_act(self) -> Any:
        """The seat that must decide, or None at the end. With explicit chance it can be "chance"."""
        seat = self._game.to_act()
        return "chance" if seat is None and self._game.is_chance_due() else seat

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
        """The names of the legal actions: two or more, or none at the end. Or those of chance's outcomes."""
        return self._game.legal() or list(self.chance_outcomes())

    def chance_outcomes(self) -> dict[str, float]:
        """The probability of each card or roll that can come now, by the name that `step` takes."""
        return dict(self._game.chance_outcomes())

    def information_state(self, seat: int) -> str:
        """A text that is equal for two games exactly when the seat has seen and done the same in both."""
        return self._game.information_state(self._seat(seat))

    def action_mask(self) -> NDArray[np.bool_]:
        """For each action number, whether it is legal."""
        return self._game.action_mask()

    def step(self, action: str | SupportsIndex) -> None:
        """Takes an action by its name or number. An illegal one raises `ValueError` and changes nothing."""
        if isinstance(action, str):
            self._game.step_by_name(action)
        else:
            self._game.step_by_number(_arguments.whole("action, unless it is a name", action))

    def reset(self, seed: int, game: int = 0) -> None:
        """Deals a new game under the same rules."""
        if self._game.has_explicit_chance():
            return self._game.reset_with_explicit_chance()
        self._game.reset(_arguments.number("seed", seed), _arguments.number("game", game))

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

    def worlds(
        self, seat: int, n: int, seed: int | None = 0, belief: Literal["uniform", "network"] = "uniform"
    ) -> list[Game]:
        """`n` games to search in, which fit what `seat` knows. They have no record, and cannot be pickled.

        With `belief="network"` the hidden cards follow what `mcts` infers from the moves so far.
        """
        if belief not in ("uniform", "network"):
            raise _arguments.wrong("belief", "'uniform' or 'network'", belief)
        count, seed = _arguments.number("n", n), _arguments.seed_or_fresh(seed)
        worlds = self._game.worlds(self._seat(seat), count, seed, belief == "network")
        return [self._of(world, self._setup) for world in worlds]

    def ask(self, bot: PathLike | Bot, seed: int | None = None) -> Advice:
        """What a bot would do for the seat to act. Only another `seed` gives another answer."""
        if isinstance(bot, Bot):
            game = self if bot.encoding == self.encoding else self._of(self._game.with_encoding(bot.encoding))
            return game._ask_policy(bot, _arguments.optional_number("seed", seed) or 0)
        answer = self._game.ask(_arguments.bot_name("bot", bot), _arguments.optional_number("seed", seed))
        shares = answer["probabilities"]
        probabilities = None if shares is None else dict.fromkeys(self.legal(), 0.0) | dict(shares)
        return Advice(answer["action"], probabilities, answer["value"])

    def policy_of(self, bot: PathLike | Bot, samples: int = 32) -> dict[str, float]:
        """The chance of each legal action, if this bot decides.

        It is exact for plain `random`, `uniform`, `greedy` and `network`, else the share of so many seeds.
        """
        count = _arguments.number("samples", samples)
        if not isinstance(bot, Bot):
            return dict(self._game.policy_of(_arguments.text("bot", bot), count))
        taken = [self.ask(bot, seed).action for seed in range(count)]
        return {action: taken.count(action) / count for action in self.legal()}

    def _ask_policy(self, bot: Bot, seed: int) -> Advice:
        if (seat := self._game.to_act()) is None:
            raise ValueError(
                "no bot can be asked: " + ("chance is to act" if self.to_act else "the game is over")
            )
        observation, slot = self.observation(seat), bot._slots.take()
        names, mask = self.actions, self.action_mask()
        # Each question is a game of its own to the policy, so its seed must differ from position to position.
        seed = (seed << 32 ^ seed >> 21 ^ zlib.crc32(observation.tobytes())) % 2**53
        world = partial(self._world, seat, seed)
        number = bot._decide_once(observation, mask, True, seed, world, slot.number())
        if not (0 <= number < len(names) and mask[number]):
            legal = ", ".join(f"{at} ({names[at]})" for at in np.flatnonzero(mask))
            raise ValueError(
                f"bot `{bot.name}` failed: action {number} is not legal; the legal actions are {legal}"
            )
        return Advice(names[number], None, None)

    def _world(self, seat: int, seed: int) -> Game:
        return self.worlds(seat, 1, seed)[0]

    def copy(self) -> Game:
        """The same game, with the same cards to come."""
        return self._of(self._game.copy(), self._setup)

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
        actor = "chance" if self.to_act == "chance" else f"seat {self.to_act}"
        state = self.outcome or f"{actor} to choose from {', '.join(self.legal())}"
        return f"<unolab.Game of {self.players} seats: {state}>"
