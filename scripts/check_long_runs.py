"""Check that long runs survive kill -9, stop promptly and keep to a fixed amount of memory (Linux).

    python scripts/check_long_runs.py [kills] [signals] [memory]

`memory` plays for several minutes and writes about 10 GB to the temporary folder.
"""

import filecmp
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import binary, command, unolab, verdict


def start(arguments: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kills(scratch: Path) -> bool:
    study = (
        "compare --rules super --bots mcts:iterations=10,forgetful --vary decks=1,3 --per-game --threads 1"
    )
    whole, broken, rng = scratch / "whole", scratch / "broken", random.Random(0)
    for _ in range(20):
        run = start(command(f"{study} --games 1m --record {broken}/records.jsonl --resume", broken))
        time.sleep(rng.uniform(0, 2.5))
        if run.poll() is not None:
            return verdict(False, "a resumed run ended by itself")
        run.kill()
        run.wait()
    games = json.loads((broken / "tallies.json").read_text())["progress"]["deals"] + 100
    subprocess.run(command(f"run --resume --quiet --games {games}", broken), check=True)
    unolab(f"{study} --games {games} --record {whole}/records.jsonl", whole)
    names = [path.name for path in whole.iterdir() if path.suffix in (".csv", ".jsonl")]
    same, _, _ = filecmp.cmpfiles(whole, broken, names, shallow=False)
    return verdict(
        same == names, f"after 20 kills in {games} deals, {len(same)} of {len(names)} files are the same"
    )


def signals(scratch: Path) -> bool:
    results = []
    for sent in (signal.SIGINT, signal.SIGTERM):
        run = start(command("run --bots mcts:iterations=10m:confidence=1000,greedy", scratch / sent.name))
        time.sleep(2)
        started = time.monotonic()
        run.send_signal(sent)
        status, seconds = run.wait(), time.monotonic() - started
        results.append(
            verdict(status == 130 and seconds < 1, f"{sent.name} stops a slow bot in {seconds:.2f} s")
        )
    return all(results)


def peak_megabytes(arguments: list[str]) -> float:
    """From /proc, since the system's count for a child includes the memory of this script."""
    run, peak = start(arguments), 0.0
    while run.poll() is None:
        lines = Path(f"/proc/{run.pid}/status").read_text().splitlines()
        peak = max([peak, *(int(line.split()[1]) / 1000 for line in lines if line.startswith("VmHWM"))])
        time.sleep(0.002)
    if run.returncode != 0:
        raise SystemExit(f"{arguments} failed")
    return peak


def memory(scratch: Path) -> bool:
    record = scratch / "records.jsonl"
    streamed = f"run --bots random --per-game --record {record} --force"
    # Short games keep the records of ten million to a size that a disk can hold.
    short = "--set hand_size=1 --set max_turns=1 --players 2"
    peaks = {
        "1m games": peak_megabytes(command("run --games 1m --force", scratch)),
        "100m games": peak_megabytes(command("run --games 100m --force", scratch)),
        "1m short games, streamed": peak_megabytes(command(f"{streamed} {short} --games 1m", scratch)),
        "10m short games, streamed": peak_megabytes(command(f"{streamed} {short} --games 10m", scratch)),
        "200k full games, streamed": peak_megabytes(command(f"{streamed} --games 200k", scratch)),
        "replay --check of those": peak_megabytes([binary(), "replay", "--check", str(record)]),
    }
    results = [verdict(peak < 50, f"{name}: {peak:.1f} MB") for name, peak in peaks.items()]
    return all(results)


def main() -> int:
    parts = {"kills": kills, "signals": signals, "memory": memory}
    results = []
    for name in sys.argv[1:] or parts:
        if name not in parts:
            raise SystemExit(__doc__)
        with tempfile.TemporaryDirectory() as scratch:
            results.append(parts[name](Path(scratch)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
