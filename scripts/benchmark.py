"""Measure the whole `run` command against the yardstick and RLCard, as ratios from one run.

The cases take turns, and each keeps its fastest round, so that a busy moment harms no ratio.
"""

import argparse
import importlib.util
import json
import platform
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import PROJECT, binary, rows, unolab

GAMES = 500_000
PRESETS = ["classic", "super", "extreme"]
RARE_OPTIONS = {
    "classic": "finish_on_wild4=false",
    "super": "skip_deflects=over_next",
    "extreme": "uno_penalty=3",
}
DECLARED_RANK = "--set ranks.storm.wild=true --set ranks.storm.copies=2 --set ranks.storm.effect=all_draw1"
TABLE_OPTIONS = ["teams=2", "jump_in=cancels"]
SEARCH = "--bots mcts,greedy --players 4 --games 400"


def cases() -> dict[str, str]:
    plain = f"--players 4 --games {GAMES} --threads 1"
    found = {
        "outcomes": f"--bots random {plain} --stats outcomes",
        "per game": f"--bots random {plain} --per-game",
        "long, 1 thread": f"--bots random --games {4 * GAMES} --threads 1",
        "long, 2 threads": f"--bots random --games {4 * GAMES} --threads 2",
        "mcts, 1 thread": f"{SEARCH} --threads 1",
        "mcts, 2 threads": f"{SEARCH} --threads 2",
        "network": "--bots network,greedy --players 4 --games 50000 --threads 1 --stats outcomes",
    }
    for preset in PRESETS:
        found[preset] = f"--rules {preset} --bots random {plain}"
        found[f"{preset} changed"] = f"{found[preset]} --set {RARE_OPTIONS[preset]}"
        found[f"{preset} greedy"] = f"--rules {preset} --bots greedy {plain}"
    for suffix, bot in [("", "random"), (" greedy", "greedy")]:
        found[f"declared{suffix}"] = f"{DECLARED_RANK} --bots {bot} {plain}"
        found[f"no_mercy{suffix}"] = f"--rules no_mercy --bots {bot} {plain}"
    for option in TABLE_OPTIONS:
        found[option] = f"{found['classic']} --set {option}"
    return found


def time_run(arguments: str, out: Path, program: str | None = None) -> tuple[float, float]:
    """Games and turns a second, of this checkout's program unless another is given."""
    started = time.perf_counter()
    unolab(f"run {arguments} --quiet", out, program)
    seconds = time.perf_counter() - started
    lengths = [(int(row["games"]), int(row["turns"])) for row in rows(out / "lengths.csv")]
    return sum(games for games, _ in lengths) / seconds, sum(
        games * turns for games, turns in lengths
    ) / seconds


def time_two_processes(scratch: Path) -> float:
    """Games a second of two runs at once that share nothing: what this machine allows two threads."""
    run = f"run --bots random --games {2 * GAMES} --threads 1 --quiet"
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: unolab(run, scratch / name), ["first", "second"]))
    return 4 * GAMES / (time.perf_counter() - started)


def first_number(arguments: list[str]) -> float:
    return float(subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout.split()[0])


def build_yardsticks(scratch: Path) -> list[str]:
    """AMD before Zen 3 runs the yardstick's `pdep` slowly, so a build without it is timed too."""
    builds: dict[str, list[str]] = {"native": []}
    if platform.machine().lower() in ("x86_64", "amd64"):
        builds["no-pdep"] = ["-C", "target-feature=-bmi2"]
    for name, extra in builds.items():
        flags = ["--edition", "2021", "-O", "-C", "target-cpu=native", *extra]
        subprocess.run(["rustc", *flags, PROJECT / "benches/yardstick.rs", "-o", scratch / name], check=True)
    return [str(scratch / name) for name in builds]


def build_rollouts() -> str:
    build = [
        "cargo",
        "bench",
        "--features",
        "bench",
        "--bench",
        "rollouts",
        "--no-run",
        "--message-format=json",
    ]
    # A folder of its own keeps this build's features out of the binary that is measured.
    build += ["--target-dir", "target/benches"]
    built = subprocess.run(build, cwd=PROJECT, stdout=subprocess.PIPE, text=True, check=True)
    artifacts = [json.loads(line) for line in built.stdout.splitlines()]
    return str(next(it["executable"] for it in artifacts if it.get("target", {}).get("name") == "rollouts"))


def time_rlcard() -> float:
    """Games a second of its bare game class, with four random seats."""
    from rlcard.games.uno.game import UnoGame

    game, started = UnoGame(num_players=4), time.perf_counter()
    for _ in range(300):
        game.init_game()
        while not game.is_over():
            game.step(random.choice(game.get_legal_actions()))
    return 300 / (time.perf_counter() - started)


def print_table(games: dict[str, float], turns: dict[str, float]) -> None:
    def row(case: str, ratio: float, target: float | None = None) -> None:
        goal = "" if target is None else f"{target}{'' if ratio >= target else ' (missed)'}"
        print(f"| {case} | {ratio:,.{2 if ratio < 100 else 0}f} | {goal} |")

    print(f"Games a second: the yardstick {games['yardstick']:,.0f}, `classic` {games['classic']:,.0f}.\n")
    print("| case | ratio | target |\n| --- | --- | --- |")
    row("`classic`, `--stats outcomes`, to the yardstick", games["outcomes"] / games["yardstick"], 0.65)
    for preset, target in zip(PRESETS, [0.5, 0.35, 0.35], strict=True):
        row(f"`{preset}`, all statistics, to the yardstick", games[preset] / games["yardstick"], target)
    for preset in PRESETS:
        row(f"`{preset}`, turns of `greedy` to `random`", turns[f"{preset} greedy"] / turns[preset], 0.6)
    for preset, option in RARE_OPTIONS.items():
        row(f"`{preset}` with `{option}`, to the preset", games[f"{preset} changed"] / games[preset], 0.85)
    for bot, suffix in [("random", ""), ("greedy", " greedy")]:
        declared = turns[f"declared{suffix}"] / turns[f"classic{suffix}"]
        row(f"`classic` with a declared rank, turns of `{bot}` to those without", declared, 0.75)
        no_mercy = turns[f"no_mercy{suffix}"] / turns[f"extreme{suffix}"]
        row(f"`no_mercy`, turns of `{bot}` to those under `extreme`", no_mercy, 0.75)
    for option in TABLE_OPTIONS:
        row(f"`classic` with `{option}`, turns to those without", turns[option] / turns["classic"])
    row("two threads to one", games["long, 2 threads"] / games["long, 1 thread"], 1.85)
    row(
        "the same, 400 games with `mcts` in one seat",
        games["mcts, 2 threads"] / games["mcts, 1 thread"],
        1.85,
    )
    row("two separate processes to one, as a control", games["two processes"] / games["long, 1 thread"])
    row("turns in rollouts, to the same policies in `run`", turns["rollouts"] / turns["network"], 1.0)
    row("`--per-game`, to without it", games["per game"] / games["classic"], 0.6)
    if "rlcard" in games:
        row(
            f"`classic`, all statistics, to RLCard ({games['rlcard']:,.0f} games a second)",
            games["classic"] / games["rlcard"],
        )
    else:
        print("\nRLCard is not installed; `pip install rlcard` adds its row.")


def compare_builds(other: str, rounds: int) -> None:
    """Each pair of runs is short and back to back, so that both meet the same load."""
    print("| case | median ratio | quartiles |\n| --- | --- | --- |")
    runs = [f"--rules {preset} --bots {bot}" for bot in ["random", "greedy"] for preset in PRESETS]
    with tempfile.TemporaryDirectory() as scratch:
        for arguments in [*runs, "--bots random --stats outcomes"]:
            ratios: list[float] = []
            for turn in range(rounds):
                speeds = {}
                for name, program in [("own", binary()), ("other", other)][:: 1 if turn % 2 else -1]:
                    run = f"{arguments} --players 4 --games {GAMES // 2} --threads 1"
                    speeds[name] = time_run(run, Path(scratch) / f"{name}{len(ratios)}", program)[0]
                ratios.append(speeds["own"] / speeds["other"])
            low, median, high = statistics.quantiles(ratios, n=4)
            print(f"| `{arguments}` | {median:.3f} | {low:.2f} to {high:.2f} |", flush=True)


def measure(rounds: int) -> None:
    games: dict[str, float] = {}
    turns: dict[str, float] = {}

    def keep_best(speeds: dict[str, float], name: str, speed: float) -> None:
        speeds[name] = max(speeds.get(name, 0), speed)

    binary()
    with tempfile.TemporaryDirectory() as name:
        yardsticks, rollouts = build_yardsticks(Path(name)), build_rollouts()
        for _ in range(rounds):
            for yardstick in yardsticks:
                keep_best(games, "yardstick", first_number([yardstick, str(2 * GAMES)]))
            for case, arguments in cases().items():
                speeds = time_run(arguments, Path(name) / case)
                keep_best(games, case, speeds[0])
                keep_best(turns, case, speeds[1])
            keep_best(games, "two processes", time_two_processes(Path(name)))
            keep_best(turns, "rollouts", first_number([rollouts]))
            if importlib.util.find_spec("rlcard"):
                keep_best(games, "rlcard", time_rlcard())
    print_table(games, turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="?", type=int, default=10)
    parser.add_argument("--against", metavar="PROGRAM", help="compare with another build of unolab instead")
    arguments = parser.parse_args()
    if arguments.against:
        compare_builds(str(Path(arguments.against).resolve()), max(arguments.rounds, 2))
    else:
        measure(arguments.rounds)


if __name__ == "__main__":
    main()
