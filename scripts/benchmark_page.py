"""Measure the playtest page beside the command line, in headless Chromium. Build the page first."""

import statistics
import tempfile
import time
from pathlib import Path

from browser import chromium
from common import verdict
from playtester import PAGE, Playtester
from playwright.sync_api import Browser
from timing import seconds_of

ROUNDS = 5
GAMES = 150_000
ONE_CORE = "Object.defineProperty(navigator, 'hardwareConcurrency', {value: 1})"
# The milliseconds from the end of each pause until the next turn is drawn.
TIME_TURNS = """() => {
    const setTimer = setTimeout;
    window.turns = [];
    window.setTimeout = (work, pause) => setTimer(async () => {
        const began = performance.now();
        await work();
        if (pause === 350) turns.push(performance.now() - began);
    }, pause === 350 ? 0 : pause);
}"""


def seconds_to_first_move(browser: Browser, playtest: Path) -> float:
    tester = Playtester(browser, playtest.as_uri())
    tester.page.wait_for_selector("[data-stop=move], [data-stop=turn]")
    seconds = float(tester.page.evaluate("performance.now()")) / 1000
    tester.context.close()
    return seconds


def page_seconds(tester: Playtester) -> float:
    began = time.perf_counter()
    tester.ask("What did my change do?", games=str(GAMES), bots="greedy")
    tester.page.wait_for_selector("progress")
    tester.page.wait_for_selector("iframe", timeout=600_000)
    return time.perf_counter() - began


def native_seconds(folder: Path) -> float:
    study = f"compare --variant hand_size=6 --games {GAMES} --bots greedy --threads 1"
    return seconds_of(study, folder / "native")


def slowest_turn(browser: Browser, rules: str) -> float:
    tester = Playtester(browser)
    tester.page.evaluate(TIME_TURNS)
    tester.choose("Rules", rules)
    tester.seat("", "network", "network", "network")
    tester.deal(seed=1, speed="350")
    tester.play()
    return float(max(tester.page.evaluate("turns")))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, tester = Path(name), Playtester(browser)
        tester.page.evaluate(ONE_CORE)
        tester.type_rules("hand_size = 6")
        tester.press("Send")
        playtest = tester.download("Make a playtest file", folder)
        start = statistics.median(seconds_to_first_move(browser, playtest) for _ in range(ROUNDS))
        speed = statistics.median(native_seconds(folder) / page_seconds(tester) for _ in range(ROUNDS))
        wait = max(slowest_turn(browser, rules) for rules in ["classic", "no_mercy", "starfall"])
    size = PAGE.stat().st_size / 1e6
    held = [
        verdict(size <= 5, f"the file has {size:.2f} MB"),
        verdict(start <= 2, f"a playtest file shows its table after {start:.2f} s"),
        verdict(speed >= 1 / 3, f"a study of greedy has {speed:.2f} of the native speed, on one thread"),
        verdict(wait <= 100, f"the slowest turn of network takes {wait:.0f} ms"),
    ]
    raise SystemExit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
