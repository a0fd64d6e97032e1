"""A results folder as data frames."""

from __future__ import annotations

import html
import io
import json
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from . import _arguments, _native
from ._arguments import PathLike

if TYPE_CHECKING:
    import pandas

_TABLES = (
    *("summary", "bots", "seats", "cards", "mechanics", "lengths", "variants"),
    *("verdicts", "panel", "scripts"),
    *("differences", "ratings", "matchups", "games", "designs", "baseline", "contributions"),
)
_TEXTS = {
    *("variant", "baseline", "bot", "opponent", "metric", "card_rank", "effect", "mechanic"),
    *("end", "setting", "seating", "opening_hand", "verdict", "script"),
}
_REALS = {
    *("value", "win_rate", "points_mean", "opening_value", "difference", "p_value", "p_adjusted", "elo"),
    *("least", "most", "place_mean", "last_rate"),
}
#: The columns of `games.csv` that have a value in every row.
_ALWAYS_GIVEN = {"game", "deal", "turns"}
_DESIGN_TYPES: dict[str, Any] = {
    **dict.fromkeys(("variant", "design", "rules_file", "skill_check"), str),
    **dict.fromkeys(("is_best", "meets_wants", "on_front"), "bool"),
    **dict.fromkeys(("players", "changes", "games"), "int64"),
}
_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
#: The apostrophe that keeps a spreadsheet from taking a name for a formula.
_FORMULA_GUARD = r"^'(?=[=+\-@\t\r])"


def _column_type(table: str, column: str, columns: list[str]) -> Any:
    """`None` for a rule option, whose values show its type."""
    if table in ("designs", "baseline"):
        is_estimate = column.endswith(("ci_low", "ci_high")) or f"{column}_ci_low" in columns
        return "float64" if is_estimate else _DESIGN_TYPES.get(column)
    if column in _TEXTS or (column == "value" and "setting" in columns):
        return str
    if column in _REALS or column.endswith(("ci_low", "ci_high")):
        return "float64"
    return "Int64" if table == "games" and column not in _ALWAYS_GIVEN else "int64"


def _read_table(table: str, file: BinaryIO) -> pandas.DataFrame:
    try:
        import pandas
    except ImportError as cause:
        raise ImportError("results need pandas: pip install pandas") from cause
    columns = list(pandas.read_csv(file, nrows=0).columns)
    types = {column: kind for column in columns if (kind := _column_type(table, column, columns))}
    file.seek(0)
    frame = pandas.read_csv(file, dtype=types, keep_default_na=False, na_values=[""])
    for column in frame.columns:
        if types.get(column) is str and len(frame) > 0:
            frame[column] = frame[column].replace(_FORMULA_GUARD, "", regex=True)
    return frame


def _small_files(folder: Path) -> dict[str, bytes]:
    names = ["run.json", "report.html", *(f"{table}.csv" for table in _TABLES if table != "games")]
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def _version(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None


class Results(Mapping[str, "pandas.DataFrame"]):
    """The CSV files of a results folder: `results.summary` or `results["summary"]`, and so on.

    A notebook shows its report. It keeps what the folder held when it was opened, except that `games.csv`,
    which can be large, is read when it is first used.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(_arguments.text("folder", folder)).absolute()
        self._frames: dict[str, pandas.DataFrame] = {}
        try:
            self._files, self._games_version = _small_files(self.folder), _version(self.folder / "games.csv")
            #: `run.json`: the seed, the games played and every resolved setting.
            self.run: dict[str, Any] = json.loads(self._files["run.json"])
        except KeyError:
            raise ValueError(f"{folder} holds no results; give the folder that has run.json") from None
        except OSError as cause:
            raise ValueError(f"cannot read {cause.filename}: {cause.strerror}") from None
        except ValueError as cause:
            raise ValueError(f"{Path(folder, 'run.json')} is not valid JSON: {cause}") from None
        if not self._files.keys() & {"summary.csv", "designs.csv"}:
            self._draw_missing_files()

    @property
    def report(self) -> str:
        """The text of `report.html`."""
        if "report.html" not in self._files:
            self._draw_missing_files()
        return self._files["report.html"].decode()

    @property
    def best(self) -> Path | None:
        """The rules file of a design study's winner, for `rules=`. `None` if there is no winner."""
        return self.folder / "best.toml" if "best.toml" in self.run.get("files", ()) else None

    def _draw_missing_files(self) -> None:
        """They are drawn in memory, since opening a folder must not change it."""
        if (self.folder / "run.json").read_bytes() != self._files["run.json"]:
            raise ValueError(f"{self.folder} has changed since it was opened; load it again")
        files, notes = _native.draw(self.folder)
        self._files = dict(files) | self._files
        for note in notes:
            warnings.warn(note, stacklevel=4)

    def _open(self, table: str) -> BinaryIO:
        if table != "games":
            return io.BytesIO(self._files[f"{table}.csv"])
        if _version(self.folder / "games.csv") != self._games_version:
            raise ValueError(f"games.csv has changed since {self.folder} was opened; load it again")
        return (self.folder / "games.csv").open("rb")

    def __iter__(self) -> Iterator[str]:
        yield from (table for table in _TABLES if f"{table}.csv" in self._files)
        if self._games_version is not None:
            yield "games"

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __getitem__(self, name: str) -> pandas.DataFrame:
        table = str(name).removesuffix(".csv")
        if table not in self:
            raise KeyError(f"these results have no table `{name}`, only {', '.join(self)}")
        if table not in self._frames:
            with self._open(table) as file:
                self._frames[table] = _read_table(table, file)
        return self._frames[table]

    def __getattr__(self, name: str) -> pandas.DataFrame:
        if name not in _TABLES:
            raise AttributeError(f"results have no `{name}`; their tables are among {', '.join(_TABLES)}")
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results) and self._files["run.json"] == other._files["run.json"]

    def __repr__(self) -> str:
        return f"<unolab.Results in {self.folder}: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        # The page can be anyone's, so it may neither run a script nor fetch anything.
        page = html.escape(
            f'<meta http-equiv="Content-Security-Policy" content="{_PAGE_POLICY}">{self.report}'
        )
        style = "width: 100%; height: 48em; border: 0"
        return f'<iframe sandbox="" title="unolab report" style="{style}" srcdoc="{page}"></iframe>'


def load(folder: PathLike) -> Results:
    """Opens stored results, and changes nothing in their folder."""
    return Results(folder)
