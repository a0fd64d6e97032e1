"""Many games at once."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._arguments import TRAINING_SEED, Changes, Rules, checked_actions
from ._game import Game
from ._roster import Bots, Entrant, Player, Roster, listed


@dataclass(eq=False)
class Step:
    """Arrays with a row for each game. Where a game has just ended, the first four tell of the next."""

    #: What the seat to act may know: games x features.
    observation: NDArray[np.uint8]
    #: Games x actions.
    action_mask: NDArray[np.bool_]
    #: Who acts.
    seat: NDArray[np.int64]
    #: The game's number, as `unolab run` counts the games of a seed.
    game: NDArray[np.int64]
    #: Games x seats: 1 for the winners of a game that has just ended, else 0.
    rewards: NDArray[np.float32]
    #: The same for the seat that took the action.
    reward: NDArray[np.float32]
    #: The game was won, or is a stalemate.
    terminated: NDArray[np.bool_]
    #: The game reached `max_turns`.
    truncated: NDArray[np.bool_]
    #: With `on_illegal="lose"`: the game ended because the action was illegal.
    illegal: NDArray[np.bool_]
    #: With `hidden_state=True`: games x hidden features, for a critic.
    hidden_state: NDArray[np.uint8] | None = None
    _endings: _native.Endings = field(init=False, repr=False)
    _names: NDArray[np.str_] = field(init=False, repr=False)

    @property
    def rules(self) -> NDArray[np.int64]:
        """For each game that the step shows: the position of its rule set in the list of `Env`."""
        return self._endings["rule_sets"].astype(np.int64)

    @property
    def opponents(self) -> NDArray[np.str_]:
        """Games x bots' seats, from the caller's on: who played in the game that took the action."""
        numbers = self._endings["opponents"]
        return self._names[numbers.reshape(len(self.seat), len(numbers) // len(self.seat))]

    @cached_property
    def final_observation(self) -> NDArray[np.uint8]:
        """Games x features: the end of each game that is over, for the seat that took the action; else 0."""
        rows, _, has_acted = self._endings["observers"].reshape(-1, 3).T
        final = np.zeros(self.observation.shape, np.uint8)
        final[rows[has_acted == 1]] = self._last_observations()[has_acted == 1]
        return final

    @cached_property
    def final_observations(self) -> NDArray[np.uint8]:
        """Games x seats x features: the same for each seat that the caller played."""
        rows, seats, _ = self._endings["observers"].reshape(-1, 3).T
        final = np.zeros((*self.rewards.shape, self.observation.shape[1]), np.uint8)
        final[rows, seats] = self._last_observations()
        return final

    @property
    def records(self) -> list[dict[str, Any]]:
        """With `records=True`: the record of each game that has just ended."""
        return [json.loads(line) for line in self._endings["records"]]

    def _last_observations(self) -> NDArray[np.uint8]:
        return self._endings["observations"].reshape(-1, self.observation.shape[1])

    def _finish(self, endings: _native.Endings, names: NDArray[np.str_]) -> Step:
        self._endings, self._names = endings, names
        # A step that is used again has cached those of its last use.
        vars(self).pop("final_observation", None)
        vars(self).pop("final_observations", None)
        return self


#: An earlier step, or arrays by the name of their field.
Buffers: TypeAlias = Step | Mapping[str, NDArray[Any]]


class _Layout(NamedTuple):
    shape: tuple[int, ...]
    dtype: type[np.generic]


class Stepper:
    """Checks the actions and the arrays of a native batch."""

    def __init__(self, native: _native.Env) -> None:
        self.native, self.setups, self.size = native, native.setups(), native.size()
        self.setup, self.players = self.setups[0], max(setup.players() for setup in self.setups)
        self.names = np.array(native.names(), np.str_)
        games = self.size
        self.layouts = {
            "observation": _Layout((games, len(self.setup.features())), np.uint8),
            "action_mask": _Layout((games, len(self.setup.actions(None))), np.bool_),
            "seat": _Layout((games,), np.int64),
            "game": _Layout((games,), np.int64),
            "rewards": _Layout((games, self.players), np.float32),
            "reward": _Layout((games,), np.float32),
            "terminated": _Layout((games,), np.bool_),
            "truncated": _Layout((games,), np.bool_),
            "illegal": _Layout((games,), np.bool_),
        }
        if native.has_hidden_state():
            self.layouts["hidden_state"] = _Layout((games, len(self.setup.hidden_features())), np.uint8)

    def reset(self, seed: int | None = None, out: Buffers | None = None) -> Step:
        step = self._step_in(out)
        return step._finish(self.native.reset(seed, step), self.names)

    def reset_rows(self, rows: NDArray[np.bool_]) -> Step:
        step = self._step_in(None)
        return step._finish(self.native.reset_rows(rows, step), self.names)

    def step(
        self, actions: NDArray[np.int64], out: Buffers | None = None, resting: NDArray[np.bool_] | None = None
    ) -> Step:
        step = self._step_in(out)
        return step._finish(self.native.step(actions, resting, step), self.names)

    def step_with(self, entrant: Entrant, step: Step) -> Step:
        return step._finish(self.native.step_with(entrant, step), self.names)

    def set_opponents(self, roster: Roster) -> None:
        self.native.set_opponents(roster)
        self.names = np.array(self.native.names(), np.str_)

    def observe(self) -> Step:
        step = self._step_in(None)
        return step._finish(self.native.observe(step), self.names)

    def _step_in(self, out: Buffers | None) -> Step:
        if isinstance(out, Step):
            for name in self.layouts:
                self._check(name, getattr(out, name))
            return out
        if not isinstance(out, Mapping | None):
            raise _arguments.wrong("out", "an earlier step, or a dict of arrays", out)
        arrays: dict[str, Any] = {name: self._check(name, array) for name, array in (out or {}).items()}
        for name, (shape, dtype) in self.layouts.items():
            if name not in arrays:
                arrays[name] = np.empty(shape, dtype)
        return Step(**arrays)

    def _check(self, name: str, array: object) -> NDArray[Any]:
        if name not in self.layouts:
            raise ValueError(f"out: a step has no array `{name}`, only {', '.join(self.layouts)}")
        shape, dtype = self.layouts[name]
        if not isinstance(array, np.ndarray):
            found = type(array).__name__
        elif array.shape != shape or array.dtype != dtype:
            found = f"{array.dtype} {array.shape}"
        elif not array.flags.carray:
            found = "one that is read-only, unaligned or in another order"
        else:
            return array
        expected = f"a writable C-contiguous array of {np.dtype(dtype)} {shape}"
        raise ValueError(f"out: `{name}` must be {expected}, found {found}")


def _setups(
    rules: object, players: object, changes: object, usual_players: int, encoding: object
) -> Iterator[_native.Setup]:
    """One for each rule set, or pair of a rule set and its number of seats."""

    def is_pair(item: object) -> bool:
        return isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[1], int | np.integer)

    items: Any = rules if isinstance(rules, list | tuple) and not is_pair(rules) else [rules]
    for number, item in enumerate(items):
        own_rules, seats = item if is_pair(item) else (item, players)
        try:
            yield _arguments.setup(own_rules, seats, changes, usual_players, encoding)
        except ValueError as fault:
            if items is not rules:
                raise
            raise ValueError(f"rules[{number}]: {fault}") from None


class Env:
    """`num_envs` games that take one action each in a step. A finished game restarts in the same step.

    With `opponents`, the caller has one seat, which rotates between games, and bots play the others. The last
    one named fills the rest. With teams, name one for each other team; `partner` is then a bot, or `"self"`
    for the whole team. Without `opponents`, the caller plays every seat. A dict of bots with weights, such as
    `{mine: 1, "greedy": 1}`, is drawn from anew for each game.

    `rules` may be a list of rule sets or of `(rules, players)` pairs, of which each game draws one.

    The same seed and actions give the same steps on any number of threads. Copies and pickles are exact.
    """

    def __init__(
        self,
        rules: Rules | Sequence[Rules | tuple[Rules, int]] = "classic",
        players: int | None = None,
        num_envs: int = 1,
        opponents: Bots | None = None,
        seed: int | None = TRAINING_SEED,
        threads: int | None = None,
        set: Changes | None = None,
        *,
        partner: Player | None = None,
        hidden_state: bool = False,
        records: bool = False,
        on_illegal: Literal["raise", "lose"] = "raise",
        encoding: int | None = None,
    ) -> None:
        if on_illegal not in ("raise", "lose"):
            raise _arguments.wrong("on_illegal", "'raise' or 'lose'", on_illegal)
        self._opponents = None if opponents is None else listed(opponents)
        self._partner = partner
        if opponents is None and partner is not None:
            raise ValueError("`partner` needs `opponents`; without them the caller plays every seat")
        roster = None if self._opponents is None else Roster("opponents", self._opponents, partner)
        self._has_list = isinstance(rules, list | tuple)
        version, usual = (
            (2 if self._has_list else 1) if encoding is None else encoding,
            1 + len(self._opponents or []),
        )
        setups = list(_setups(rules, players, set, usual, version))
        if roster is not None and len(setups) > 1:
            roster.warn_of_changing_columns()
        options: _native.Options = {
            "size": _arguments.number("num_envs", num_envs),
            "threads": _arguments.optional_number("threads", threads),
            "hidden_state": bool(hidden_state),
            "records": bool(records),
            "illegal_loses": on_illegal == "lose",
            "games": None,
        }
        seed = _arguments.seed_or_fresh(seed)
        self._stepper = Stepper(_native.Env(setups, options, roster, seed))

    @property
    def num_envs(self) -> int:
        return self._stepper.size

    @property
    def players(self) -> int:
        return self._stepper.players

    @property
    def rules(self) -> Any:
        """Every option, as a record holds them. For a list, a `(rules, players)` pair for each item."""
        tables = [(json.loads(setup.rules_json()), setup.players()) for setup in self._stepper.setups]
        return tables if self._has_list else tables[0][0]

    @property
    def encoding(self) -> int:
        """The version of `actions` and `features`."""
        return self._stepper.setup.encoding()

    @cached_property
    def actions(self) -> list[str]:
        """The name of each column of the mask. `seat-N` is the seat N above the one that acts."""
        return self._stepper.setup.actions(None)

    @cached_property
    def features(self) -> list[str]:
        """The name of each column of the observation."""
        return self._stepper.setup.features()

    @cached_property
    def hidden_features(self) -> list[str]:
        """The name of each column of the hidden state."""
        return self._stepper.setup.hidden_features()

    @property
    def opponents(self) -> list[Player] | None:
        """The bots for new games. Setting it leaves the games under way with the ones that they have."""
        return None if self._opponents is None else list(self._opponents)

    @opponents.setter
    def opponents(self, opponents: Bots) -> None:
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Bots) -> None:
        """Names the bots for the games that start from now on."""
        bots = listed(opponents)
        self._stepper.set_opponents(Roster("opponents", bots, self._partner))
        self._opponents = bots

    def reset(self, seed: int | None = None, *, out: Buffers | None = None) -> Step:
        """Deals new games: the first ones of `seed` if it is given, else the next ones."""
        return self._stepper.reset(_arguments.optional_number("seed", seed), out)

    def step(self, actions: ArrayLike, *, out: Buffers | None = None) -> Step:
        """Takes one action in each game. If one is illegal, it raises `ValueError` and no game changes.

        The step has new arrays, except those in `out`: an earlier step, or a dict of some of its fields.
        """
        return self._stepper.step(checked_actions("actions", actions, self._stepper.size), out)

    def observe(self) -> Step:
        """Where the games stand, with no rewards: for an `Env` that was just unpickled."""
        return self._stepper.observe()

    def game(self, row: int) -> Game:
        """A copy of the game in this row, to look into, to search from or to ask a bot about."""
        return Game._of(self._stepper.native.game(_arguments.position("game", row, self.num_envs)))

    def close(self) -> None:
        """Ends the external bots. The games stay, and a later step starts new programs for them."""
        self._stepper.native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        text, entrants = self._stepper.native.save()
        bots = [(entrant.name, entrant.bot) for entrant in entrants]
        given = {name: vars(self)[name] for name in ("_opponents", "_partner", "_has_list")}
        return given | {"_stepper": text, "bots": bots}

    def __setstate__(self, state: dict[str, Any]) -> None:
        entrants = [Entrant(name, bot) for name, bot in state.get("bots", [])]
        self._opponents, self._partner = state["_opponents"], state["_partner"]
        self._has_list = state.get("_has_list", False)
        self._stepper = Stepper(_native.Env.load(state["_stepper"], entrants))

    def __repr__(self) -> str:
        against = ", ".join(map(str, self._opponents or ["itself"]))
        return f"<unolab.Env of {self.num_envs} x {self.players} seats, against {against}>"
