"""Data sets, from games that bots play and from record files."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import TRAINING_SEED, Changes, Count, PathLike, Rules
from ._files import RecordFile, whole_file
from ._roster import Bots, Roster, listed


@dataclass(frozen=True, eq=False, repr=False)
class Chunk:
    """Consecutive decisions, one a row. `dict(chunk)` and `chunk["action"]` give the arrays too."""

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    action: NDArray[np.int64]
    seat: NDArray[np.int64]
    #: Counted from 0. A game may go on in the next chunk.
    game: NDArray[np.int64]
    #: 1 if the seat or its team won, else 0; NaN if the record stops before the end.
    result: NDArray[np.float32]
    #: Rows x actions: the bot's policy, or NaN if it has none.
    probabilities: NDArray[np.float32]
    #: The bot's estimate of its chance to win, or NaN.
    value: NDArray[np.float32]
    #: The names of the columns, and their version.
    features: list[str]
    actions: list[str]
    encoding: int
    #: Who acted, as a position in `bots`; -1 if a record does not tell.
    bot: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    bots: list[str] = field(default_factory=list)
    #: With `hidden_state=True`: what the seat may not know, and the names of its columns.
    hidden_state: NDArray[np.uint8] | None = None
    hidden_features: list[str] | None = None

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Short for `action_mask`."""
        return self.action_mask

    def keys(self) -> list[str]:
        """The names of the arrays."""
        return [it.name for it in fields(self) if isinstance(getattr(self, it.name), np.ndarray)]

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes every field to a compressed `.npz` file. Only `force` replaces one that exists."""
        target = Path(_arguments.text("path", path))
        target = target if target.suffix.lower() == ".npz" else target.with_name(target.name + ".npz")
        with whole_file(target, force) as file:
            np.savez_compressed(file, **{name: it for name, it in vars(self).items() if it is not None})

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise KeyError(name)
        return np.asarray(getattr(self, name))

    def __contains__(self, name: object) -> bool:
        return name in [*self.keys(), "mask"]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.action)

    def __repr__(self) -> str:
        return f"<unolab.Chunk of {len(self):,} rows, from games {self.game[0]} to {self.game[-1]}>"


def self_play(
    rules: Rules = "classic",
    bots: Bots = "greedy",
    games: Count = 1000,
    seed: int = TRAINING_SEED,
    players: int | None = None,
    set: Changes | None = None,
    *,
    chunk_size: int = 16_384,
    threads: int | None = None,
    record: PathLike | None = None,
    hidden_state: bool = False,
    encoding: int = 1,
) -> Iterator[Chunk]:
    """Yields the decisions of the games that `unolab run` plays with these arguments, in their order.

    `record` is a new file for the games' records.
    """
    names = listed(bots)
    samples = _native.Samples.of_bots(
        _arguments.setup(rules, players, set, len(names) if len(names) > 1 else 4, encoding),
        Roster("bots", names),
        _arguments.number("games", games),
        _arguments.number("seed", seed),
        _arguments.optional_number("threads", threads),
        record is not None,
        bool(hidden_state),
    )
    rows = _arguments.number("chunk_size", chunk_size)
    return _chunks(samples, rows, None if record is None else RecordFile(record))


def read_records(
    path: PathLike, *, chunk_size: int = 16_384, hidden_state: bool = False, encoding: int = 1
) -> Iterator[Chunk]:
    """Yields the decisions of a record file. A record that does not replay raises `ValueError`.

    A chunk ends early where the actions or the features change.
    """
    rows = _arguments.number("chunk_size", chunk_size)
    file, version = Path(_arguments.text("path", path)), _arguments.version(encoding)
    return _chunks(_native.Samples.of_records(file, bool(hidden_state), version), rows, None)


def _chunks(samples: _native.Samples, rows: int, file: RecordFile | None) -> Iterator[Chunk]:
    try:
        while True:
            arrays = samples.next_chunk(rows)
            if file is not None:
                file.add(samples.take_records())
            if arrays is None:
                if games := samples.cut_off():
                    note = f"`max_turns` cut off {games:,} of the games, whose `result` is 0 for every seat"
                    warnings.warn(note, stacklevel=2)
                return
            yield _chunk(arrays)
    finally:
        # This ends the external bots, which a traceback that is kept would keep running.
        del samples


def _chunk(arrays: Mapping[str, Any]) -> Chunk:
    setup, rows = arrays["setup"], len(arrays["action"])
    plain = {name: array for name, array in arrays.items() if name != "setup"}
    tables = ("observation", "action_mask", "probabilities", "hidden_state")
    wide = {name: arrays[name].reshape(rows, -1) for name in tables if arrays[name] is not None}
    names = {"features": setup.features(), "actions": setup.actions(None), "encoding": setup.encoding()}
    return Chunk(
        **plain | wide | names, hidden_features=setup.hidden_features() if "hidden_state" in wide else None
    )
