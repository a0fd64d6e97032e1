"""UNO against bots for Gymnasium. Importing this registers `unolab/Uno-v0`, single and vector."""

import os
from collections import defaultdict
from types import NoneType
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as cause:
    raise ImportError("unolab.gymnasium needs Gymnasium 1.1 or later: pip install gymnasium") from cause

from . import _arguments, _picture, _rendering
from ._arguments import Changes, Rules, checked_actions
from ._env import Env, Step
from ._roster import Bots, listed

__all__ = ["UnoEnv", "UnoVectorEnv"]

Observation = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Info = dict[str, Any]
_NOT_STARTED = "no game is under way; call reset() first"


def _observation_space(batch: Env) -> spaces.Space[Any]:
    return spaces.Box(0, 255, (len(batch.features),), np.uint8)


def _records(step: Step) -> dict[int, Info]:
    """By the game's number."""
    records = step.records
    for record in records:
        # Gymnasium's vectors merge infos key by key, and fail where one has None and another a value.
        known = {key: value for key, value in record["state"].items() if value is not None}
        record["state"] = defaultdict(NoneType, known)
    return {record["game"]: record for record in records}


def _where(rows: Flags, info: Info) -> Info:
    """A vector's info says for each key which rows have it."""
    return info | {f"_{key}": rows for key in info}


class _Adapter:
    """What the single environment and the vector share: seeds, pictures and the `unolab.Env` behind them."""

    batch: Env
    render_mode: str | None
    _step: Step | None = None
    #: The seed that it was made with.
    _first_seed: int | None = None
    #: If it was never given a seed: the process in which it took a fresh one.
    _unseeded_in: int | None = None

    def _given_seed(self, seed: object) -> int | None:
        return _arguments.optional_number(
            "seed", self._first_seed if seed is None and not self._step else seed
        )

    def _seed_to_deal(self, seed: int | None, env: gymnasium.Env[Any, Any] | VectorEnv) -> int | None:
        """None goes on with the last seed. Without a seed of its own, a copy or a fork must not."""
        if seed is None and not self._step and env.np_random_seed == -1:
            # The caller has set a generator.
            seed = int(env.np_random.integers(1 << 63))
        if seed is not None:
            self._unseeded_in = None
        elif not self._step or self._unseeded_in not in (None, os.getpid()):
            seed, self._unseeded_in = _arguments.seed_or_fresh(None), os.getpid()
        return seed

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_unseeded_in": self._unseeded_in and -1}

    def _started(self) -> Step:
        if self._step is None:
            raise ValueError(_NOT_STARTED)
        return self._step

    def _render_game(self, row: int) -> Any:
        game = self.batch.game(row)
        seat = game.to_act or 0
        if self.render_mode != "rgb_array":
            return _rendering.render(game, seat, self.render_mode)
        return _picture.draw(self.batch.features, game.observation(seat), game.action_mask(), seat, None)

    def _render_end(self, observation: Observation, seat: int, payoff: float) -> Any:
        if self.render_mode != "rgb_array":
            return _rendering.render_end(payoff, self.render_mode)
        none_legal = np.zeros(len(self.batch.actions), np.bool_)
        return _picture.draw(self.batch.features, observation, none_legal, seat, payoff)


class UnoEnv(_Adapter, gymnasium.Env[Observation, np.int64]):
    """One seat against bots, with a reward of 1 for a win. `batch` is the `unolab.Env` behind it.

    Gymnasium's tools take actions without the mask, so an illegal one loses the game and sets
    `info["illegal"]`. With `on_illegal="raise"` it raises `ValueError`. `seed` is for a first `reset` that
    has none. Other keywords go to `unolab.Env`.
    """

    metadata = {"render_modes": _rendering.MODES, "render_fps": 1}  # noqa: RUF012
    #: The seat that took the last action.
    _actor = 0

    def __init__(
        self,
        rules: Rules = "classic",
        players: int | None = None,
        opponents: Bots = "greedy",
        set: Changes | None = None,
        render_mode: str | None = None,
        *,
        seed: int | None = None,
        on_illegal: Literal["raise", "lose"] = "lose",
        **options: Any,
    ) -> None:
        opponents = listed(opponents)
        self.batch = Env(rules, players, 1, opponents, set=set, on_illegal=on_illegal, **options)
        self.render_mode = _rendering.checked_mode(render_mode)
        self.observation_space = _observation_space(self.batch)
        self.action_space = spaces.Discrete(len(self.batch.actions))
        self._first_seed = _arguments.optional_number("seed", seed)
        self._is_over = False
        # A game that ends has dealt the next, which `reset` takes unless the opponents have changed since.
        self._dealt_against = self.batch.opponents

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        seed = self._given_seed(seed)
        super().reset(seed=seed)
        seed = self._seed_to_deal(seed, self)
        if seed is not None or not self._is_over or self._dealt_against != self.batch.opponents:
            self._step = self.batch.reset(seed)
        self._is_over, self._dealt_against = False, self.batch.opponents
        return self._started().observation[0], self._info(self._started())

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        if self._is_over:
            raise ValueError(_NOT_STARTED)
        self._actor = int(self._started().seat[0])
        step = self._step = self.batch.step([_arguments.whole("action", action)])
        terminated, truncated = bool(step.terminated[0]), bool(step.truncated[0])
        self._is_over, self._dealt_against = terminated or truncated, self.batch.opponents
        observation = step.final_observation if self._is_over else step.observation
        return observation[0].copy(), float(step.reward[0]), terminated, truncated, self._info(step)

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib's `MaskablePPO` asks. At the end, none is."""
        return np.asarray(self._started().action_mask[0] & (not self._is_over))

    def render(self) -> Any:
        step = self._started()
        if self._is_over:
            return self._render_end(step.final_observation[0], self._actor, step.reward[0])
        return self._render_game(0)

    def close(self) -> None:
        self.batch.close()

    def _info(self, step: Step) -> Info:
        if self.render_mode == "human":
            self.render()
        info: Info = {"action_mask": self.action_masks().astype(np.int8)}
        if self._is_over:
            info["illegal"] = bool(step.illegal[0])
            if records := _records(step):
                info["record"] = records[min(records)]
            return info
        if step.hidden_state is not None:
            info["hidden_state"] = step.hidden_state[0]
        if self.batch._has_list:
            info["rules"] = int(step.rules[0])
        return info


class UnoVectorEnv(_Adapter, VectorEnv):
    """Many of `UnoEnv` in one call, with any of Gymnasium's autoreset modes.

    `max_episode_steps` truncates a game after that many of the caller's actions.
    """

    metadata = UnoEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        rules: Rules = "classic",
        players: int | None = None,
        opponents: Bots = "greedy",
        set: Changes | None = None,
        render_mode: str | None = None,
        *,
        seed: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        on_illegal: Literal["raise", "lose"] = "lose",
        **options: Any,
    ) -> None:
        opponents = listed(opponents)
        self.batch = Env(rules, players, num_envs, opponents, set=set, on_illegal=on_illegal, **options)
        self.num_envs = self.batch.num_envs
        self.render_mode = _rendering.checked_mode(render_mode)
        self.single_observation_space = _observation_space(self.batch)
        self.single_action_space = spaces.Discrete(len(self.batch.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._first_seed = _arguments.optional_number("seed", seed)
        self._set_episodes(autoreset_mode, max_episode_steps)

    def _set_episodes(self, mode: AutoresetMode | str, most_steps: int | None) -> None:
        try:
            self.autoreset_mode = AutoresetMode(mode)
        except ValueError:
            names = ", ".join(repr(known.value) for known in AutoresetMode)
            raise _arguments.wrong("autoreset_mode", f"an AutoresetMode or one of {names}", mode) from None
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        # For `gymnasium.make` too, -1 means no limit.
        self._most_steps = (
            None if most_steps in (None, -1) else _arguments.whole("max_episode_steps", most_steps)
        )
        if self._most_steps is not None and self._most_steps < 1:
            raise _arguments.wrong("max_episode_steps", "1 or more", most_steps)
        self._steps_taken = np.zeros(self.num_envs, np.int64)
        # The rows that show the end of a game. In the batch, their next game is dealt and waits.
        self._is_over = np.zeros(self.num_envs, np.bool_)
        #: For those rows: the last observation, the seat and its reward.
        self._ends = (
            np.zeros((self.num_envs, len(self.batch.features)), np.uint8),
            np.zeros(self.num_envs, np.int64),
            np.zeros(self.num_envs, np.float32),
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # A pickle without a mode restarts in the same step.
        if "autoreset_mode" not in state:
            self._set_episodes(AutoresetMode.SAME_STEP, None)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """With `options={"reset_mask": rows}`, only those rows get a new game."""
        if isinstance(seed, list | tuple | np.ndarray):
            raise ValueError("seed: give one number; every game of the vector gets its own deal from it")
        if (given := (options or {}).get("reset_mask")) is None:
            seed, rows = self._given_seed(seed), np.ones(self.num_envs, np.bool_)
            super().reset(seed=seed)
            self._step = self.batch.reset(self._seed_to_deal(seed, self))
        else:
            rows = np.asarray(given)
            if rows.shape != (self.num_envs,) or rows.dtype != np.bool_:
                raise _arguments.wrong("reset_mask", f"an array of bool ({self.num_envs},)", given)
            if seed is not None:
                raise ValueError("seed: it is for the whole vector, so give it without a `reset_mask`")
            self._step = self.batch._stepper.reset_rows(rows & ~self._is_over)
        self._steps_taken[rows], self._is_over = 0, self._is_over & ~rows
        return self._show(self._step)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float32], Flags, Flags, Info]:
        before, stepper, resting = self._started(), self.batch._stepper, self._is_over
        if self.autoreset_mode is AutoresetMode.DISABLED and resting.any():
            row = resting.argmax()
            raise ValueError(f"game {row} is over; call reset(options={{'reset_mask': ...}}) first")
        step = self._step = stepper.step(checked_actions("actions", actions, self.num_envs), resting=resting)
        is_over = step.terminated | step.truncated
        truncated, final = step.truncated, step.final_observation
        if self._most_steps is not None:
            self._steps_taken += ~resting
            is_late = self._steps_taken >= self._most_steps
            if (is_cut := is_late & ~is_over).any():
                final[is_cut], self._step = step.observation[is_cut], stepper.reset_rows(is_cut)
            truncated, is_over = truncated | is_late, is_over | is_late
            self._steps_taken[is_over] = 0
        ending = self._ending(step, before.game, is_over) if is_over.any() else {}
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            self._is_over, self._ends = is_over.copy(), (final, before.seat, step.reward.copy())
        elif ending:
            ending = _where(is_over, {"final_obs": final, "final_info": ending})
        observation, info = self._show(self._step)
        return observation, step.reward, step.terminated, truncated, info | ending

    def action_masks(self) -> Flags:
        """Games x actions: which the next step takes. For a game that it restarts, it ignores any."""
        return self._started().action_mask

    def render(self) -> tuple[Any, ...]:
        self._started()
        return tuple(
            self._render_end(*(array[row] for array in self._ends)) if is_over else self._render_game(row)
            for row, is_over in enumerate(self._is_over)
        )

    def close(self, **keywords: Any) -> None:
        # Gymnasium's own does nothing a second time, when a later step may have started the bots again.
        self.batch.close()
        self.closed = True

    def _ending(self, step: Step, games: NDArray[np.int64], is_over: Flags) -> Info:
        ending = _where(is_over, {"illegal": step.illegal})
        if records := _records(step):
            by_row = np.array([records.get(game) for game in games.tolist()], object)
            ending |= _where(step.terminated | step.truncated, {"record": by_row})
        return ending

    def _show(self, step: Step) -> tuple[Observation, Info]:
        """Puts the end of each game that is over in place of the next game's start."""
        if (over := np.flatnonzero(self._is_over)).size:
            step.observation[over] = self._ends[0][over]
            step.action_mask[over] = self.autoreset_mode is AutoresetMode.NEXT_STEP
        # A copy, since TorchRL writes into it.
        info = _where(
            np.ones(self.num_envs, np.bool_), {"action_mask": step.action_mask.view(np.int8).copy()}
        )
        if step.hidden_state is not None:
            step.hidden_state[over] = 0
            info |= _where(~self._is_over, {"hidden_state": step.hidden_state})
        if self.batch._has_list:
            info |= _where(~self._is_over, {"rules": step.rules})
        if self.render_mode == "human":
            self.render()
        return step.observation, info


gymnasium.register(
    "unolab/Uno-v0", entry_point="unolab.gymnasium:UnoEnv", vector_entry_point="unolab.gymnasium:UnoVectorEnv"
)
