"""Registers the OpenSpiel game `unolab`, with the parameters `rules` and `players`.

The actions are the numbers of `unolab.Env`. A win returns 1 to each winner, and the other seats share the
loss, so that the returns add up to 0. A game without a winner returns 0 to all.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _arguments
from ._arguments import PathLike
from ._bot import Bot
from ._game import Game

try:
    import pyspiel
    from open_spiel.python.policy import Policy
except ImportError as cause:
    raise ImportError("unolab.openspiel needs OpenSpiel: pip install open-spiel") from cause

_MOST_SEATS = 10
#: A turn can have many decisions, and a match raises its own limit of turns, so this is only a safe bound.
_LONGEST_GAME = 2**28
_GAME_TYPE = pyspiel.GameType(
    short_name="unolab",
    long_name="UNO and its variants, by unolab",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=_MOST_SEATS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    # With 0 players, the rules decide as they do for `unolab.Game`.
    parameter_specification={"rules": "classic", "players": 0},
)


class UnolabGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = _GAME_TYPE.parameter_specification | (params or {})
        self.start = Game(given["rules"], given["players"] or None, chance="explicit")
        #: By number. The cards have the numbers of their actions.
        self.outcomes = self.start.actions + [f"roll-{roll}" for roll in range(_MOST_SEATS)]
        self.outcome_numbers = {name: number for number, name in enumerate(self.outcomes)}
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.start.actions),
            max_chance_outcomes=len(self.outcomes),
            num_players=self.start.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=_LONGEST_GAME,
        )
        super().__init__(_GAME_TYPE, info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    def new_initial_state(self) -> UnolabState:
        return UnolabState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        if params:
            raise ValueError(f"an observation takes no parameters, but was given {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("unolab has only one seat's observation, with all that is public")
        return _Observer(0 if kind.perfect_recall else len(self.start.features))


class UnolabState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: UnolabGame) -> None:
        super().__init__(game)
        #: The position, as a `unolab.Game` with explicit chance.
        self.position = game.start.copy()

    def current_player(self) -> Any:
        seat = self.position.to_act
        return {None: pyspiel.PlayerId.TERMINAL, "chance": pyspiel.PlayerId.CHANCE}.get(seat, seat)

    def is_terminal(self) -> bool:
        return self.position.to_act is None

    def chance_outcomes(self) -> list[tuple[int, float]]:
        numbers = self.get_game().outcome_numbers
        return sorted((numbers[name], chance) for name, chance in self.position.chance_outcomes().items())

    def returns(self) -> list[float]:
        outcome, seats = self.position.outcome, self.position.players
        if outcome is None or outcome.winner is None:
            return [0.0] * seats
        winners = sum(outcome.payoffs)
        return [1.0 if payoff else -winners / (seats - winners) for payoff in outcome.payoffs]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> UnolabState:
        """OpenSpiel keeps a state's history itself, so the other game is played from its start."""
        game, record = self.get_game(), self.position.resample(player, int(sampler() * 2**53)).record()
        cards, rolls = iter(record["cards"]), (f"roll-{roll}" for roll in record.get("rolls", []))
        state = UnolabState(game)

        def play_chance() -> None:
            while state.is_chance_node():
                is_roll = next(iter(state.position.chance_outcomes())).startswith("roll-")
                state.apply_action(game.outcome_numbers[next(rolls if is_roll else cards)])

        play_chance()
        for decision in record["decisions"]:
            state.apply_action(state.position.actions.index(decision["action"]))
            play_chance()
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.position.action_mask().nonzero()[0].tolist())

    def _apply_action(self, action: int) -> None:
        if self.position.to_act != "chance":
            return self.position.step(action)
        outcomes = self.get_game().outcomes
        self.position.step(outcomes[_arguments.position("outcome", action, len(outcomes))])

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.get_game().outcomes[action])

    def __str__(self) -> str:
        return " ".join(map(self.get_game().outcomes.__getitem__, self.history()))


class _Observer:
    """Without features, it gives the information state. No seat observes anything while chance is to act."""

    def __init__(self, features: int) -> None:
        self.tensor = np.zeros(features, np.float32)
        self.dict = {"observation": self.tensor} if features else {}

    def set_from(self, state: UnolabState, player: int) -> None:
        if self.dict:
            self.tensor[:] = 0 if state.position.to_act == "chance" else state.position.observation(player)

    def string_from(self, state: UnolabState, player: int) -> str:
        if not self.dict:
            return state.position.information_state(player)
        return "" if state.position.to_act == "chance" else json.dumps(state.position.view(player))


class _BotPolicy(Policy):  # type: ignore[misc]
    def __init__(self, game: UnolabGame, bot: PathLike | Bot, samples: int) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._bot, self._samples = bot, samples
        self._known: dict[int, dict[int, float]] = {}

    def action_probabilities(self, state: UnolabState, player_id: int | None = None) -> dict[int, float]:
        position = state.position
        if position.to_act in (None, "chance") or player_id not in (None, position.to_act):
            return {}
        # Information states grow with the game, so only their hashes are kept.
        if (key := hash(position.information_state(position.to_act))) not in self._known:
            shares, names = position.policy_of(self._bot, self._samples), position.actions
            self._known[key] = {names.index(name): share for name, share in shares.items()}
        return dict(self._known[key])


def policy(game: UnolabGame, bot: PathLike | Bot, samples: int = 32) -> Policy:
    """A bot as a policy for all seats. `samples` is as for `unolab.Game.policy_of`."""
    return _BotPolicy(game, bot, samples)


pyspiel.register_game(_GAME_TYPE, UnolabGame)
