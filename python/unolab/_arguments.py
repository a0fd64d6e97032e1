"""Turns Python values into what the library reads, and refuses the rest with a `ValueError`."""

import json
import operator
import os
import secrets
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

PathLike: TypeAlias = str | os.PathLike[str]
#: A preset, the path of a rules file, or such a file as a dict.
Rules: TypeAlias = PathLike | Mapping[str, Any]
Changes: TypeAlias = Mapping[str, Any]
#: Like a flag, it may be `1e6` or `"250k"`.
Count: TypeAlias = int | float | str

#: The default seeds. They differ from each other, from the command's 0 and from every fresh seed, so that no
#: policy is measured on the deals that it has learned from.
TRAINING_SEED = 2**63
EVALUATION_SEED = 2**63 + 1


def wrong(name: str, expected: str, value: object) -> ValueError:
    return ValueError(f"{name}: expected {expected}, found {value!r:.80}")


def number(name: str, value: object) -> int:
    return _native.read_number(name, str(value))


def optional_number(name: str, value: object) -> int | None:
    return None if value is None else number(name, value)


def seed_or_fresh(seed: object) -> int:
    return secrets.randbits(63) if seed is None else number("seed", seed)


def whole(name: str, value: Any) -> int:
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    raise wrong(name, "a whole number", value)


def position(name: str, value: object, count: int) -> int:
    index = whole(name, value)
    if not 0 <= index < count:
        raise ValueError(f"there is no {name} {index}, only 0 to {count - 1}")
    return index


def text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong(name, "a name or a path", value)
    return os.fsdecode(value)


def bot_name(name: str, value: object) -> str:
    if callable(value):
        raise wrong(name, "a name, a path or a `unolab.Bot(policy)`", value)
    return text(name, value)


def json_text(name: str, value: object) -> str:
    def plain(item: object) -> object:
        if not isinstance(item, np.generic | np.ndarray):
            raise wrong(name, "values that JSON can hold", item)
        return item.tolist()

    return json.dumps(value, default=plain)


def rules_text(rules: object) -> str:
    if isinstance(rules, Mapping):
        return json_text("rules", dict(rules))
    if isinstance(rules, list | tuple):
        raise wrong("rules", "one rule set, since only `Env` takes a list or a pair with `players`", rules)
    if not isinstance(rules, str | os.PathLike):
        raise wrong("rules", "a name or a path, or a dict such as `game.rules`", rules)
    return os.fsdecode(rules)


def checked_actions(name: str, actions: Any, games: int) -> NDArray[np.int64]:
    expected = f"one integer for each game, in the shape ({games},)"
    try:
        array = np.asarray(actions)
    except (TypeError, ValueError, RuntimeError) as cause:
        raise ValueError(f"{name}: expected {expected}; {cause}") from None
    if array.shape != (games,) or array.dtype.kind not in "iu":
        raise ValueError(f"{name}: expected {expected}, found {array.dtype} {array.shape}")
    return array if array.dtype == np.int64 and array.flags.carray else array.astype(np.int64)


def flag_value(value: object) -> str:
    """One value as a flag spells it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        if all(isinstance(item, str) for item in value):
            return "+".join(value) or "none"
        return json.dumps(value, default=str)
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def dotted(name: str, table: object, stem: str = "") -> Iterator[tuple[str, Any]]:
    """`{"effects": {"7": "swap"}}` means the same as `{"effects.7": "swap"}`."""
    if not isinstance(table, Mapping):
        raise wrong(name, 'a dict, such as {"decks": 2}', table)
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from dotted(name, value, f"{stem}{key}.")
        else:
            yield f"{stem}{key}", value


def setup(
    rules: object, players: object, changes: object, usual_players: int, encoding: object = 1
) -> _native.Setup:
    pairs = [] if changes is None else [(key, flag_value(value)) for key, value in dotted("set", changes)]
    seats = optional_number("players", players)
    return _native.Setup(rules_text(rules), pairs, seats, usual_players, version(encoding))


def version(encoding: object) -> int:
    """The library knows which there are."""
    if not isinstance(encoding, int | np.integer) or not 0 <= encoding < 2**32:
        raise wrong("encoding", "the number of a version, such as 1", encoding)
    return int(encoding)
