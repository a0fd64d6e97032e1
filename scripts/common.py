"""What the checking and benchmark scripts share."""

import csv
import functools
import math
import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


@functools.cache
def binary() -> str:
    """$UNOLAB, or else a release build of this checkout."""
    if given := os.environ.get("UNOLAB"):
        return str(Path(given).resolve())
    subprocess.run(["cargo", "build", "--release"], cwd=PROJECT, check=True)
    return str(PROJECT / "target" / "release" / "unolab")


def command(arguments: str, out: Path, program: str | None = None) -> list[str]:
    return [program or binary(), *shlex.split(arguments), "--out", str(out)]


def unolab(arguments: str, out: Path, program: str | None = None) -> str:
    """Run a command into `out`, and return what it printed."""
    ran = subprocess.run(
        [*command(arguments, out, program), "--force"], capture_output=True, text=True, check=False
    )
    if ran.returncode != 0:
        raise SystemExit(f"unolab {arguments} failed:\n{ran.stderr}")
    return ran.stdout


def rows(path: Path, **wanted: str) -> list[dict[str, str]]:
    """The rows of a CSV file that have these values."""
    with path.open(newline="", encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


@dataclass(order=True)
class Share:
    """An estimate, and half the width of its 95% interval."""

    value: float
    margin: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.value:{spec}} ±{self.margin:{spec.lstrip('+')}}"


def share(flags: str, scale: float) -> Share:
    """The win rate of the first bot of a run, times `scale`."""
    with tempfile.TemporaryDirectory() as folder:
        unolab(f"run --stats outcomes {flags}", Path(folder))
        row = rows(Path(folder) / "bots.csv", entry="0")[0]
    return Share(scale * float(row["win_rate"]), scale * (float(row["ci_high"]) - float(row["ci_low"])) / 2)


def mean_of(shares: list[Share]) -> Share:
    """For independent runs."""
    margin = math.hypot(*(share.margin for share in shares))
    return Share(sum(share.value for share in shares) / len(shares), margin / len(shares))


def verdict(holds: bool, text: str) -> bool:
    print(f"{'ok  ' if holds else 'FAIL'} {text}", flush=True)
    return holds
