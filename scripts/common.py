"""What the checking and benchmark scripts share."""

import csv
import functools
import os
import shlex
import subprocess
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


def verdict(holds: bool, text: str) -> bool:
    print(f"{'ok  ' if holds else 'FAIL'} {text}", flush=True)
    return holds
