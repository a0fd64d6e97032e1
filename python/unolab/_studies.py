"""The commands that play a study, as functions."""

import json
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, overload

from . import _arguments, _native
from ._arguments import PathLike, flag_value
from ._bot import Bot
from ._results import Results, load
from ._roster import Roster

#: Flags that are given once for each item.
_REPEATED = ("set", "vary", "variant", "want", "maximize", "minimize")
_HOW_TO_CALL = """

    The keywords are the flags of `unolab {command}`: `rules="super"`, `bots=["greedy", "random"]`,
    `games="2m"`, `per_game=True`, `set={{"decks": 2}}`, `vary={{"hand_size": [5, 7]}}`. A `Bot` goes
    wherever a bot is named. `file` is an experiment file.
    It writes to `out`, or to a new folder under `results/`. With `dry_run=True` it only
    returns the resolved settings.
    """


class Study(Protocol):
    @overload
    def __call__(
        self, file: PathLike | None = None, *, dry_run: Literal[True], **flags: Any
    ) -> dict[str, Any]: ...
    @overload
    def __call__(
        self, file: PathLike | None = None, *, dry_run: Literal[False] = False, **flags: Any
    ) -> Results: ...


def _list_value(value: object) -> str:
    """A list with commas between, and a dict as `KEY=VALUE` pairs."""
    if isinstance(value, Mapping):
        return ",".join(f"{key}={flag_value(item)}" for key, item in value.items())
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1:
        return ",".join(flag_value(item) for item in value)  # type: ignore[attr-defined]
    return flag_value(value)


def _range_value(value: object) -> str:
    """`(30, 40)` as `30..40`. `None` leaves an end open."""
    if isinstance(value, list | tuple):
        return "..".join("" if end is None else str(end) for end in value)
    return str(value)


def _values(name: str, value: object) -> Iterator[str | None]:
    """One for each time that the flag is given. A switch has `None`."""
    if value is None or value is False:
        return
    if value is True:
        yield None
    elif name in ("set", "vary") and isinstance(value, Mapping):
        spell = flag_value if name == "set" else _list_value
        yield from (f"{key}={spell(item)}" for key, item in _arguments.dotted(name, value))
    elif name == "want" and isinstance(value, Mapping):
        yield from (f"{metric}={_range_value(ends)}" for metric, ends in value.items())
    elif name in _REPEATED and isinstance(value, list | tuple):
        yield from map(str, value)
    else:
        yield _list_value(value)


def _with_names(name: str, value: Any, roster: Roster) -> Any:
    """The value of a keyword, with a name in place of each `Bot`."""
    if isinstance(value, Bot) or callable(value):
        return roster.name_of(name, value)
    if name == "rules":
        return None if value is None else _arguments.rules_text(value)
    if isinstance(value, Mapping) and name not in ("bots", "skill", "panel"):
        return {key: _with_names(f"{name}.{key}", item, roster) for key, item in value.items()}
    items = value if isinstance(value, list | tuple) else [value]
    if name in ("bots", "skill", "panel", "vary.rules") and any(isinstance(item, Mapping) for item in items):
        fix = (
            "save each as a rules file"
            if name == "vary.rules"
            else "only `Env`, `evaluate` and `self_play` take one"
        )
        raise ValueError(f"{name}: a study cannot take a dict here; {fix}")
    return [_with_names(name, item, roster) for item in items] if items is value else value


def _carry_out(command: str, file: PathLike | None, dry_run: bool, flags: Mapping[str, Any]) -> Any:
    roster = Roster()
    named = {name: _with_names(name, value, roster) for name, value in flags.items()}
    given = [(name, text) for name, value in named.items() for text in _values(name, value)]
    native = _native.Study(
        command, None if file is None else _arguments.text("file", file), given, roster.entrants
    )
    try:
        return json.loads(native.check()) if dry_run else native.run()
    finally:
        for note in native.notes():
            warnings.warn(note, stacklevel=3)


def _study(command: str, summary: str) -> Study:
    def study(file: PathLike | None = None, *, dry_run: bool = False, **flags: Any) -> Any:
        answer = _carry_out(command, file, dry_run, flags)
        return answer if dry_run else load(answer["path"])

    study.__name__ = study.__qualname__ = command
    study.__doc__ = summary + _HOW_TO_CALL.format(command=command)
    return study


run = _study("run", "What happens when these bots play these rules?")
compare = _study("compare", "What does this rule change do?")
cards = _study("cards", "What does each card do for the game?")
design = _study(
    "design",
    """Which rules give the game that I want?

    `want={"turns_mean": (30, 40)}` gives ranges, in which `None` is an open end. `maximize` and `minimize`
    take a metric or a list, and the keyword that comes first holds the first goal.""",
)
tournament = _study("tournament", "Which bot is stronger, and by how much?")


class Confirmation(NamedTuple):
    """How the result of `tune` does against one opponent, on fresh deals."""

    variant: str
    opponent: str
    #: The win rate of the bot that the tuning started from.
    before: float
    win_rate: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Tuning:
    """What `tune` has made. It stands for its strategy file wherever a bot is named."""

    path: Path
    confirmations: list[Confirmation]
    #: The command's last words.
    verdict: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.verdict


def tune(file: PathLike | None = None, *, dry_run: bool = False, **flags: Any) -> Any:
    """Fits a bot to a rule set, or trains a best response to one.

    The keywords are the flags of `unolab tune`. It returns a `Tuning`, or with `dry_run=True` the settings.
    """
    answer = _carry_out("tune", file, dry_run, flags)
    if dry_run:
        return answer
    confirmations = [Confirmation(**fields) for fields in answer["confirmations"]]
    return Tuning(Path(answer["path"]).absolute(), confirmations, answer["closing"])
