"""Uses the playtest page as a person would, for its tests, its benchmark and its picture."""

import os
import random
from pathlib import Path
from typing import Any

from common import PROJECT
from playwright.sync_api import Browser, Page, ViewportSize

PAGE = Path(os.environ.get("UNOLAB_PAGE", PROJECT / "web/dist/unolab.html")).resolve()
DESKTOP = ViewportSize(width=1280, height=800)
PHONE = ViewportSize(width=375, height=667)

# A playtest file picks its own seeds.
SEEDED = "{ let last = 1; Math.random = () => (last = last * 48271 % 2147483647) / 2147483647; }"
# One click of a player who mostly lays a card. It runs in the page, since a game takes hundreds.
CLICK = """async ([chance, calls]) => {
    const stop = () => document.querySelector(".own").dataset.stop;
    const painted = () => new Promise((resolve) => setTimeout(resolve));
    while (stop() === "turn" && !document.querySelector(".error")) await painted();
    if (stop() === "end" || document.querySelector(".error")) return false;
    if (calls) document.querySelector(".uno")?.click();
    await painted();
    const choices = [...document.querySelectorAll(".own [data-action]")];
    const cards = choices.filter((choice) => choice.matches(".legal"));
    const among = cards.length && chance > 0.1 ? cards : choices;
    (among[Math.floor(chance * 1000) % among.length] ?? document.querySelector(".own .primary")).click();
    await painted();
    return true;
}"""


class Playtester:
    """A browser profile of its own, which notes every request and every error."""

    def __init__(self, browser: Browser, address: str = PAGE.as_uri(), **options: Any) -> None:
        self.context = browser.new_context(**{"viewport": DESKTOP, **options})
        self.context.add_init_script(SEEDED)
        self.requests: list[str] = []
        self.errors: list[str] = []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("console", lambda it: self.errors.append(it.text) if it.type == "error" else None)
        self.page: Page = self.context.new_page()
        self.page.goto(address)
        self.page.wait_for_selector("nav, .error")

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, label: str, value: str) -> None:
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)

    def seat(self, *players: str) -> None:
        """An empty name is a person."""
        self.choose("Seats", str(len(players)))
        for seat, player in enumerate(players):
            self.choose(f"Seat {seat}", player)

    def deal(self, seed: int, speed: str = "0") -> None:
        self.page.get_by_label("Seed, to repeat a deal").fill(str(seed))
        self.press("Deal")
        self.choose("Speed", speed)

    def type_rules(self, text: str) -> None:
        self.press("Edit")
        self.press("TOML")
        self.page.get_by_label("The rules file").fill(text)

    def play(self, seed: int = 0, clicks: int = 100_000) -> None:
        """Until the game is over, or for so many clicks."""
        chance = random.Random(seed)
        for _ in range(clicks):
            if not self.page.evaluate(CLICK, [chance.random(), chance.random() < 0.7]):
                return

    def download(self, button: str, folder: Path) -> Path:
        with self.page.expect_download() as started:
            self.press(button)
        started.value.save_as(folder / started.value.suggested_filename)
        return folder / started.value.suggested_filename

    def ask(self, question: str, **fields: str) -> None:
        self.press("Ask")
        for name, value in fields.items():
            self.page.locator(f"input[name={name}]").fill(value)
        self.press(question)
