"""The commands that play a study, as functions."""

import json
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, Literal, Protocol, overload

from . import _arguments, _native
from ._arguments import PathLike, flag_value
from ._results import Results, load

#: Flags that are given once for each item.
_REPEATED = ("set", "vary", "variant", "want", "maximize", "minimize")
_HOW_TO_CALL = """

    The keywords are the flags of `unolab {command}`: `rules="super"`, `bots=["greedy", "random"]`,
    `games="2m"`, `per_game=True`, `set={{"decks": 2}}`, `vary={{"hand_size": [5, 7]}}`. `file` is an
    experiment file. It writes to `out`, or to a new folder under `results/`. With `dry_run=True` it only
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


def _study(command: str, summary: str) -> Study:
    def study(file: PathLike | None = None, *, dry_run: bool = False, **flags: Any) -> Any:
        given = [(name, text) for name, value in flags.items() for text in _values(name, value)]
        native = _native.Study(command, None if file is None else _arguments.text("file", file), given)
        try:
            return json.loads(native.check()) if dry_run else load(native.run())
        finally:
            for note in native.notes():
                warnings.warn(note, stacklevel=2)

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
