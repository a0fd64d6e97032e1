"""UNO against built-in bots for Gymnasium. Importing this registers `unolab/Uno-v0`, single and vector."""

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

from . import _arguments, _rendering
from ._arguments import Bots, Changes, PathLike
from ._env import Env, Step

__all__ = ["UnoEnv", "UnoVectorEnv"]

Observation = NDArray[np.uint8]
Info = dict[str, Any]
_NOT_STARTED = "no game is under way; call reset() first"


def _observation_space(batch: Env) -> spaces.Space[Any]:
    return spaces.Box(0, 255, (len(batch.features),), np.uint8)


def _seed_from(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 63))


class UnoEnv(gymnasium.Env[Observation, np.int64]):
    """One seat against bots, with a reward of 1 for a win. `batch` is the `unolab.Env` behind it.

    Gymnasium's tools take actions without the mask, so an illegal one loses the game and sets
    `info["illegal"]`. With `on_illegal="raise"` it raises `ValueError`. Other keywords go to `unolab.Env`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": _rendering.MODES,
        "render_fps": 1,
    }

    def __init__(
        self,
        rules: PathLike = "classic",
        players: int | None = None,
        opponents: Bots = "greedy",
        set: Changes | None = None,
        render_mode: str | None = None,
        *,
        on_illegal: Literal["raise", "lose"] = "lose",
        **options: Any,
    ) -> None:
        opponents = _arguments.bots("opponents", opponents)
        self.batch = Env(rules, players, 1, opponents, set=set, on_illegal=on_illegal, **options)
        self.render_mode = _rendering.checked_mode(render_mode)
        self.observation_space = _observation_space(self.batch)
        self.action_space = spaces.Discrete(len(self.batch.actions))
        self._step: Step | None = None
        self._is_over = False
        # A game that ends has dealt the next, which `reset` takes unless the opponents have changed since.
        self._dealt_against = self.batch.opponents

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        seed = _arguments.optional_number("seed", seed)
        super().reset(seed=seed)
        if seed is not None or self._step is None:
            self._step = self.batch.reset(_seed_from(self.np_random) if seed is None else seed)
        elif not self._is_over or self._dealt_against != self.batch.opponents:
            self._step = self.batch.reset()
        self._is_over, self._dealt_against = False, self.batch.opponents
        return self._step.observation[0], self._info(self._step)

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        if self._step is None or self._is_over:
            raise ValueError(_NOT_STARTED)
        step = self._step = self.batch.step([_arguments.whole("action", action)])
        terminated, truncated = bool(step.terminated[0]), bool(step.truncated[0])
        self._is_over, self._dealt_against = terminated or truncated, self.batch.opponents
        observation = step.final_observation if self._is_over else step.observation
        return observation[0], float(step.reward[0]), terminated, truncated, self._info(step)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, as sb3-contrib's `MaskablePPO` asks. At the end, none is."""
        if self._step is None:
            raise ValueError(_NOT_STARTED)
        return np.asarray(self._step.action_mask[0] & (not self._is_over))

    def render(self) -> Any:
        if self._step is None:
            raise ValueError(_NOT_STARTED)
        if self._is_over:
            return _rendering.show(
                "You have won\n" if self._step.reward[0] else "The game is over\n", self.render_mode
            )
        return _rendering.render(self.batch.game(0), int(self._step.seat[0]), self.render_mode)

    def _info(self, step: Step) -> Info:
        if self.render_mode == "human":
            self.render()
        info: Info = {"action_mask": self.action_masks().astype(np.int8)}
        if self._is_over:
            info["illegal"] = bool(step.illegal[0])
            if records := step.records:
                info["record"] = records[0]
        elif step.hidden_state is not None:
            info["hidden_state"] = step.hidden_state[0]
        return info


class UnoVectorEnv(VectorEnv):
    """Many of `UnoEnv` in one call. A finished game restarts in the same step, with `info["final_obs"]`."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": ["ansi"]}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        rules: PathLike = "classic",
        players: int | None = None,
        opponents: Bots = "greedy",
        set: Changes | None = None,
        render_mode: str | None = None,
        *,
        on_illegal: Literal["raise", "lose"] = "lose",
        **options: Any,
    ) -> None:
        opponents = _arguments.bots("opponents", opponents)
        self.batch = Env(rules, players, num_envs, opponents, set=set, on_illegal=on_illegal, **options)
        self.num_envs = self.batch.num_envs
        self.render_mode = _rendering.checked_mode(render_mode)
        self.single_observation_space = _observation_space(self.batch)
        self.single_action_space = spaces.Discrete(len(self.batch.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._step: Step | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        if options and "reset_mask" in options:
            raise ValueError(
                "`reset_mask` is for vectors without autoreset; here a finished game restarts itself"
            )
        if isinstance(seed, list | tuple | np.ndarray):
            raise ValueError("seed: give one number; every game of the vector gets its own deal from it")
        seed = _arguments.optional_number("seed", seed)
        super().reset(seed=seed)
        is_first_without_seed = seed is None and self._step is None
        self._step = self.batch.reset(_seed_from(self.np_random) if is_first_without_seed else seed)
        return self._step.observation, self._info(self._step)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        step = self._step = self.batch.step(actions)
        info, is_over = self._info(step), step.terminated | step.truncated
        if is_over.any():
            info |= {"final_obs": step.final_observation, "_final_obs": is_over}
            info |= {"final_info": {"illegal": step.illegal, "_illegal": is_over}, "_final_info": is_over}
        return step.observation, step.reward, step.terminated, step.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Games x actions: which are legal."""
        return self._started().action_mask

    def render(self) -> tuple[Any, ...]:
        seats = enumerate(self._started().seat)
        return tuple(_rendering.render(self.batch.game(row), seat, self.render_mode) for row, seat in seats)

    def _started(self) -> Step:
        if self._step is None:
            raise ValueError(_NOT_STARTED)
        return self._step

    def _info(self, step: Step) -> Info:
        everywhere = np.ones(self.num_envs, np.bool_)
        info: Info = {"action_mask": step.action_mask.view(np.int8), "_action_mask": everywhere}
        if step.hidden_state is not None:
            info |= {"hidden_state": step.hidden_state, "_hidden_state": everywhere}
        return info


gymnasium.register(
    "unolab/Uno-v0", entry_point="unolab.gymnasium:UnoEnv", vector_entry_point="unolab.gymnasium:UnoVectorEnv"
)
