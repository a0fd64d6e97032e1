"""UNO and its variants for reinforcement learning and game design.

`Env` steps many games at once, and `Game` one. `evaluate` measures a policy, and `self_play` and
`read_records` make data sets. `run`, `compare`, `cards`, `design`, `tournament` and `tune` are the command's
studies. `Bot` lets a policy play in all of them, and `serve` makes it a program.
The adapters are `unolab.gymnasium`, `unolab.pettingzoo` and `unolab.openspiel`.
"""

import importlib
from types import ModuleType

from ._benchmark import Benchmark, benchmark, random_rules
from ._bot import Batch, Bot
from ._data import Chunk, read_records, self_play
from ._env import Env, Step
from ._evaluation import Evaluation, evaluate
from ._game import Advice, Game, Outcome
from ._native import ENCODING_VERSION
from ._native import VERSION as __version__
from ._results import Results, load
from ._serving import serve
from ._studies import Tuning, cards, compare, design, run, tournament, tune

__all__ = [
    "ENCODING_VERSION",
    "Advice",
    "Batch",
    "Benchmark",
    "Bot",
    "Chunk",
    "Env",
    "Evaluation",
    "Game",
    "Outcome",
    "Results",
    "Step",
    "Tuning",
    "__version__",
    "benchmark",
    "cards",
    "compare",
    "design",
    "evaluate",
    "load",
    "random_rules",
    "read_records",
    "run",
    "self_play",
    "serve",
    "tournament",
    "tune",
]


def __getattr__(name: str) -> ModuleType:
    """The adapters need extras, and so load only when they are used."""
    if name in ("gymnasium", "openspiel", "pettingzoo"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
