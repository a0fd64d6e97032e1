"""Make docs/report.png: the top of the report that docs/report.md starts with."""

import tempfile
from pathlib import Path

from browser import chromium
from common import PROJECT, unolab

STUDY = "compare --variant seven-zero:effects.7=swap,effects.0=rotate --pace turn=6,draw=2"
WIDTH = 1100


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        unolab(STUDY, Path(folder))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto((Path(folder) / "report.html").as_uri())
        height = page.evaluate("document.querySelector('.excerpts').getBoundingClientRect().bottom") + 8
        page.screenshot(
            path=PROJECT / "docs/report.png",
            full_page=True,
            clip={"x": 0, "y": 0, "width": WIDTH, "height": height},
        )


if __name__ == "__main__":
    main()
