"""UNO as a PettingZoo AEC environment, in which the caller plays every seat."""

from typing import Any, ClassVar, SupportsIndex

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as cause:
    raise ImportError("unolab.pettingzoo needs PettingZoo: pip install pettingzoo") from cause

from . import _arguments, _picture, _rendering
from ._arguments import Changes, Rules
from ._game import Game

__all__ = ["UnoEnv", "env", "raw_env"]

_MOST_DEALS = 100_000
_NOT_STARTED = "no game is under way; call reset() first"
Observation = dict[str, NDArray[Any]]


class UnoEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and so on, by seat. The winners get a reward of 1 at the end.

    An agent acts only when it has a choice, so turns are not in a fixed order. One that is out of a round
    stays until the game ends. `game` is the `unolab.Game` under way.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "unolab_uno_v0",
        "render_modes": _rendering.MODES,
        "is_parallelizable": False,
        "render_fps": 1,
    }

    def __init__(
        self,
        rules: Rules = "classic",
        players: int | None = None,
        set: Changes | None = None,
        render_mode: str | None = None,
        *,
        encoding: int = 1,
    ) -> None:
        super().__init__()
        self.game = Game(rules, players, set=set, encoding=encoding)
        self.render_mode = _rendering.checked_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        features, actions = len(self.game.features), len(self.game.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (features,), np.uint8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(0, 255, self.state().shape, np.uint8)
        self.agents: list[str] = []
        self._is_undealt = True
        # None until a seed is given, since copies of a generator would deal alike.
        self._seeds: np.random.Generator | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self.possible_agents[self._seat(agent)]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self.possible_agents[self._seat(agent)]]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals `unolab.Game` with this seed. A deal that ends before anyone has a choice is passed over."""
        if seed is not None:
            seed = _arguments.number("seed", seed)
            self._seeds = np.random.default_rng(seed)
        seeds = self._seeds or np.random.default_rng()
        # The last game may be a shallow copy's too, or kept by the caller.
        self.game = self.game.copy()
        for _ in range(_MOST_DEALS):
            self.game.reset(int(seeds.integers(1 << 63)) if seed is None else seed)
            if self.game.to_act is not None:
                break
            seed = None
        else:
            raise ValueError(
                f"{_MOST_DEALS} games in a row ended before any seat had a choice; change the rules"
            )
        self.agents, self._is_undealt = list(self.possible_agents), False
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._follow_game()

    def step(self, action: str | SupportsIndex | None) -> None:
        """An illegal action raises `ValueError` and changes nothing."""
        if not self.agents:
            raise ValueError(_NOT_STARTED)
        if self.game.to_act is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must act; only an agent whose game is over takes None")
        self.game.step(action)
        self._follow_game()

    def last(self, observe: bool = True) -> Any:
        if self._is_undealt:
            raise ValueError(_NOT_STARTED)
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if self._is_undealt:
            raise ValueError(_NOT_STARTED)
        return super().agent_iter(max_iter)

    def observe(self, agent: str) -> Observation:
        seat = self._seat(agent)
        mask = self.game.action_mask() & (seat == self.game.to_act)
        return {"observation": self.game.observation(seat), "action_mask": mask.astype(np.int8)}

    def state(self) -> NDArray[np.uint8]:
        """For a central critic: seat 0's observation, then its hidden state."""
        return np.concatenate([self.game.observation(0), self.game.hidden_state(0)])

    def render(self) -> str | NDArray[np.uint8] | None:
        """The table as the selected agent sees it."""
        game, outcome = self.game, self.game.outcome
        seat = self._seat(self.agent_selection) if self.agents else 0
        if self.render_mode != "rgb_array":
            return _rendering.render(game, seat, self.render_mode)
        payoff = None if outcome is None else outcome.payoffs[seat]
        return _picture.draw(game.features, game.observation(seat), game.action_mask(), seat, payoff)

    def close(self) -> None:
        pass

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise _arguments.wrong("agent", f"one of {', '.join(self.possible_agents)}", agent)
        return self.possible_agents.index(agent)

    def _follow_game(self) -> None:
        if outcome := self.game.outcome:
            self.rewards = dict(zip(self.agents, outcome.payoffs, strict=True))
            self.truncations = dict.fromkeys(self.agents, outcome.end == "turn_limit")
            self.terminations = dict.fromkeys(self.agents, outcome.end != "turn_limit")
            self._accumulate_rewards()
        self.agent_selection = self.agents[self.game.to_act or 0]
        if self.render_mode == "human":
            self.render()


#: It checks the order of calls and the actions itself, and so needs no wrapper.
env = raw_env = UnoEnv
