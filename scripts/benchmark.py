"""Measure the whole `run` command against the yardstick and RLCard, as ratios from one run.

The cases take turns, and each keeps its fastest round, so that a busy moment harms no ratio.
"""

import argparse
import importlib.util
import json
import platform
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import PROJECT, binary, unolab
from compare_builds import compare_build_times, compare_builds
from timing import PRESETS, TRAINING, seconds_of, time_run

GAMES = 250_000
RARE_OPTIONS = {
    "classic": "finish_on_wild4=false",
    "super": "skip_deflects=over_next",
    "extreme": "uno_penalty=3",
}
DECLARED_RANK = "--set ranks.storm.wild=true --set ranks.storm.copies=2 --set ranks.storm.effect=all_draw1"
SCRIPTS = {
    "named": "effects.7=all_draw1",
    "spelled": "effects.7=others draw 1",
    "tried": "effects.7=you discard up to 2 [color]",
    "before_turn": "before_turn=if top is [wilds] { you may only play [not wilds] }",
}
#: The bots that judge scripts, and their games.
SCRIPT_READERS = {"greedy": 100_000, "network": 20_000}
TABLE_OPTIONS = ["teams=2", "jump_in=cancels", "match_to=500"]
BOTS = {"random": "", "greedy": " greedy"}
#: Whole commands that are timed on one thread and on two.
THREADED = {
    "`run`": f"run --bots random --games {8 * GAMES}",
    "`run` with `mcts` in one seat": "run --bots mcts:iterations=100,greedy --players 4 --games 2000",
    "`design`": "design --vary hand_size=4..10 --vary draw_stacking=all --vary effects.7=all"
    " --want turns_mean=30..40 --maximize skill_edge --games 2m",
    "training": f"{TRAINING} --games 100k",
}


def cases() -> dict[str, str]:
    plain = f"--players 4 --games {GAMES} --threads 1"
    found = {
        "outcomes": f"--bots random {plain} --stats outcomes",
        "per game": f"--bots random {plain} --per-game",
        "network": "--bots network,greedy --players 4 --games 50000 --threads 1 --stats outcomes",
    }
    for preset in PRESETS:
        found[preset] = f"--rules {preset} --bots random {plain}"
        found[f"{preset} changed"] = f"{found[preset]} --set {RARE_OPTIONS[preset]}"
        found[f"{preset} greedy"] = f"--rules {preset} --bots greedy {plain}"
    for name, setting in SCRIPTS.items():
        found[name] = f"--set '{setting}' {found['classic']}"
        for bot, games in SCRIPT_READERS.items() if name != "before_turn" else ():
            found[f"{name} {bot}"] = f"--set '{setting}' --bots {bot} --games {games} --threads 1"
    for bot, suffix in BOTS.items():
        found[f"declared{suffix}"] = f"{DECLARED_RANK} --bots {bot} {plain}"
        found[f"no_mercy{suffix}"] = f"--rules no_mercy --bots {bot} {plain}"
        for option in TABLE_OPTIONS:
            # A match has about ten rounds.
            games = GAMES // 10 if option.startswith("match_to") else GAMES
            found[f"{option}{suffix}"] = (
                f"--set {option} --bots {bot} --players 4 --games {games} --threads 1"
            )
    return found


def time_two_processes(scratch: Path) -> float:
    """Seconds for two halves of the threaded `run` that share nothing: the best that two threads can do."""
    run = f"run --bots random --games {4 * GAMES} --threads 1 --quiet"
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: unolab(run, scratch / name), ["first", "second"]))
    return time.perf_counter() - started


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
    for bot, suffix in BOTS.items():
        declared = turns[f"declared{suffix}"] / turns[f"classic{suffix}"]
        row(f"`classic` with a declared rank, turns of `{bot}` to those without", declared, 0.75)
        no_mercy = turns[f"no_mercy{suffix}"] / turns[f"extreme{suffix}"]
        row(f"`no_mercy`, turns of `{bot}` to those under `extreme`", no_mercy, 0.75)
        for option in TABLE_OPTIONS:
            ratio = turns[f"{option}{suffix}"] / turns[f"classic{suffix}"]
            row(f"`classic` with `{option}`, turns of `{bot}` to those without", ratio, 0.75)
    row(
        "`others draw 1`, turns of `random` to those with `all_draw1`", turns["spelled"] / turns["named"], 0.8
    )
    for bot in SCRIPT_READERS:
        spelled, tried = (turns[f"{name} {bot}"] / turns[f"named {bot}"] for name in ("spelled", "tried"))
        row(f"`others draw 1`, turns of `{bot}` to those with `all_draw1`", spelled, 0.8)
        row(f"a card that needs trials, turns of `{bot}` to those with `all_draw1`", tried)
    row(
        "a one-line `before_turn`, turns of `random` to those without",
        turns["before_turn"] / turns["classic"],
        0.5,
    )
    for case in THREADED:
        row(f"two threads to one, {case}", games[f"{case}, 2"] / games[f"{case}, 1"], 1.85)
    row("two separate processes to one, as a control", games["two processes"] / games["`run`, 1"])
    row("turns in rollouts, to the same policies in `run`", turns["rollouts"] / turns["network"], 1.0)
    row("`--per-game`, to without it", games["per game"] / games["classic"], 0.6)
    if "rlcard" in games:
        row(
            f"`classic`, all statistics, to RLCard ({games['rlcard']:,.0f} games a second)",
            games["classic"] / games["rlcard"],
        )
    else:
        print("\nRLCard is not installed; `pip install rlcard` adds its row.")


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
                keep_best(games, case, speeds.games)
                keep_best(turns, case, speeds.turns)
            for case, arguments in THREADED.items():
                for threads in [1, 2]:
                    seconds = seconds_of(
                        f"{arguments} --threads {threads}", Path(name) / arguments.split()[0]
                    )
                    keep_best(games, f"{case}, {threads}", 1 / seconds)
            keep_best(games, "two processes", 1 / time_two_processes(Path(name)))
            keep_best(turns, "rollouts", first_number([rollouts]))
            if importlib.util.find_spec("rlcard"):
                keep_best(games, "rlcard", time_rlcard())
    print_table(games, turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="?", type=int, default=10)
    parser.add_argument("--against", metavar="PROGRAM", help="compare with another build of unolab instead")
    parser.add_argument(
        "--build-time", metavar="CHECKOUT", type=Path, help="compare the time of a fresh build instead"
    )
    arguments = parser.parse_args()
    if arguments.against:
        compare_builds(str(Path(arguments.against).resolve()), arguments.rounds)
    elif arguments.build_time:
        compare_build_times(arguments.build_time)
    else:
        measure(arguments.rounds)


if __name__ == "__main__":
    main()
