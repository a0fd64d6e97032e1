"""Make docs/table.png: a game of Starfall on the playtest page."""

from browser import chromium
from common import PROJECT
from playtester import Playtester


def main() -> None:
    with chromium() as browser:
        tester = Playtester(browser, viewport={"width": 1360, "height": 700})
        tester.choose("Rules", "starfall")
        tester.deal(seed=12)
        tester.play(clicks=2)
        tester.page.wait_for_selector("[data-stop=move]")
        tester.choose("Speed", "1000")
        tester.page.screenshot(path=PROJECT / "docs/table.png")


if __name__ == "__main__":
    main()
