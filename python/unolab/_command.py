"""Runs the `unolab` command in a process of its own, which leaves this one's signals and output alone."""

import contextlib
import signal
import subprocess
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

_BAD_INPUT = 2
_INTERRUPTED = 130
#: How long the command gets to notice a Ctrl-C that the terminal has sent to it too.
_GRACE_SECONDS = 0.25
# The package may lie on a path that only this process knows.
_LAUNCHER = "import sys; sys.path.append(sys.argv.pop(1)); from unolab.__main__ import main; main()"


class Output(NamedTuple):
    stdout: str
    stderr: str


def call(arguments: list[str]) -> Output:
    """Raises the command's error, and turns its notes into warnings."""
    command = [sys.executable, "-P", "-c", _LAUNCHER, str(Path(__file__).parents[1]), *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace"
    ) as process:
        try:
            output = Output(*process.communicate())
        except BaseException as interruption:
            if message := _stop(process):
                interruption.add_note(message)
            raise
    lines = output.stderr.strip().splitlines()
    remarks = [line for line in lines if line.startswith(("Note: ", "warning: "))]
    for remark in remarks:
        warnings.warn(remark.split(": ", 1)[1], stacklevel=3)
    if process.returncode == 0:
        return output
    message = "\n".join(line for line in lines if line not in remarks).removeprefix("error: ")
    if process.returncode == _INTERRUPTED:
        raise KeyboardInterrupt(message)
    if process.returncode == _BAD_INPUT:
        raise ValueError(message.split("\n\nUsage:")[0])
    raise RuntimeError(message or f"unolab ended with status {process.returncode}")


def _stop(process: subprocess.Popen[str]) -> str:
    """Lets the command save what it has, and returns its advice on how to go on."""
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_GRACE_SECONDS)[1].strip()
        process.send_signal(signal.SIGTERM)
        return process.communicate()[1].strip()
    finally:
        process.kill()
