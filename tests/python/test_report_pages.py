"""Each kind of page in headless Chromium: on a phone, on paper and in the dark."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from browser import chromium
from playwright.sync_api import Browser, Page

PROJECT = Path(__file__).resolve().parents[2]
UNOLAB = str(Path(os.environ.get("UNOLAB", PROJECT / "target/debug/unolab")).resolve())

MARKUP = "<img><b>&amp;{{1}}</template>"
LONG = "W" * 120
PHONE = 390
# 210 mm less two margins of 14, at 96 pixels an inch.
A4 = 688

BOTS = f"'greedy:name={MARKUP}','random:name={LONG}'"
EVERY_COLUMN = "--rules no_mercy --set match_to=100 --pace 6,2"
STUDIES = {
    "run": f"run {EVERY_COLUMN} --set teams=2 --bots {BOTS} --games 200",
    "comparison": f"compare {EVERY_COLUMN} --bots {BOTS} --skill tuned,greedy,random --games 200 "
    f"--variant '{MARKUP}:hand_limit=12' --variant '{LONG}:jump_in=adds,hand_size=3'",
    "panel": f"compare {EVERY_COLUMN} --vary hand_limit=25,12,18 --games 100",
    "grid": f"compare --bots {BOTS} --vary hand_size=7,2,12 --vary players=2,3,4,6,8 --games 300",
    "wide grid": f"compare --bots {BOTS} --vary hand_size=7,2 --vary rules=classic,super,extreme,no_mercy,"
    "classic112 --games 200",
    "cards": f"cards --rules no_mercy --bots {BOTS} --games 200",
    "tournament": f"tournament --bots {BOTS},tuned,uniform,greedy,random,forgetful --games 40",
    "design": f"design --bots {BOTS} --skill {BOTS} --players 2,4 --vary hand_size=4..9 --vary effects.7=all "
    "--vary two_player_reverse_skips=false --want turns_mean=..base --maximize skill_edge "
    "--minimize longest_wait_mean --games 20k",
    "one game": f"run --bots {BOTS} --only-game 3",
}

# Every piece of text that is drawn, with its size and its sides.
TEXTS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) {
        const node = walker.currentNode, range = document.createRange();
        range.selectNodeContents(node);
        const box = range.getBoundingClientRect(), cell = node.parentElement.closest("td, th, body");
        if (!node.data.trim() || !box.width) continue;
        const room = cell.getBoundingClientRect();
        const left = Math.max(0, room.left), right = Math.min(innerWidth, room.right);
        texts.push({
            text: node.data.slice(0, 60),
            size: parseFloat(getComputedStyle(node.parentElement).fontSize),
            isInDrawing: node.parentElement.closest("svg") !== null,
            isWhole: box.left >= left - 1 && box.right <= right + 1,
        });
    }
    return texts;
}"""


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", params=[*STUDIES, "rule sheet"])
def file(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("page")
    if request.param in STUDIES:
        (folder / "study.toml").write_text(f"question = '{MARKUP}'")
        arguments = f"{STUDIES[request.param]} study.toml --quiet --out ."
    else:
        (folder / "<b id=mine>.toml").write_text("base = 'no_mercy'")
        arguments = "rules '<b id=mine>.toml' --sheet --out report.html"
    subprocess.run([UNOLAB, *shlex.split(arguments)], cwd=folder, check=True)
    return folder / "report.html"


@pytest.fixture
def page(browser: Browser, file: Path) -> Iterator[Page]:
    page = browser.new_page()
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert requests == [file.as_uri()]


def assert_readable_and_whole(page: Page, width: int) -> None:

    page.set_viewport_size({"width": width, "height": 800})
    texts = page.evaluate(TEXTS)
    assert len(texts) > 50
    # The text of a drawing would shrink with it.
    assert [text for text in texts if text["size"] < 11 or text["isInDrawing"] or not text["isWhole"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def unfold(page: Page) -> None:
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")


def test_a_phone_shows_all_text_whole_at_11_pixels_or_more(page: Page) -> None:
    unfold(page)
    assert_readable_and_whole(page, PHONE)


@pytest.mark.parametrize("width", [640, 768, 916, 960])
def test_no_table_scrolls_sideways_on_a_tablet(page: Page, width: int) -> None:
    unfold(page)
    assert_readable_and_whole(page, width)


def test_a_designs_rule_sheet_prints_alone_on_one_page(browser: Browser, tmp_path: Path) -> None:
    study = "design --players 2,4 --vary effects.7=none,swap --minimize turns_mean --skill off --games 4k"
    subprocess.run([UNOLAB, *study.split(), "--quiet", "--out", "."], cwd=tmp_path, check=True)
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    page.click("text=Rule sheet to print")
    page.emulate_media(media="print")
    assert page.inner_text("body").startswith("How to play the best design, at 2 and 4 seats")
    assert "Pareto" not in page.inner_text("body")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_paper_has_every_column_and_what_is_folded(page: Page) -> None:
    page.emulate_media(media="print")
    assert_readable_and_whole(page, A4)
    hidden = "[...document.querySelectorAll('details > *')].filter(it => !it.checkVisibility()).length"
    assert page.evaluate(hidden) == 0


def test_the_users_text_stays_text(page: Page) -> None:
    unfold(page)
    assert page.locator("#mine, img, b, script").count() == 0
    text = page.inner_text("body")
    assert MARKUP in text or "How to play <b id=mine>" in text


def test_the_page_takes_the_dark_theme_but_not_on_paper(page: Page) -> None:
    def brightness(name: str) -> float:
        return float(page.evaluate(f"getComputedStyle(document.body).{name}.match(/\\d+/)[0]"))

    page.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 and brightness("color") > 200
    page.emulate_media(color_scheme="dark", media="print")
    assert brightness("backgroundColor") == 255 and brightness("color") < 50


def test_links_lead_somewhere_and_charts_have_names(page: Page) -> None:
    targets = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    assert [target for target in set(targets) if page.locator(target).count() != 1] == []
    if page.locator("nav").count():
        assert page.locator("nav a:not([href='#sheet'])").count() == page.locator("h2").count()
    assert page.get_by_role("figure", name=re.compile(r"\w")).count() == page.locator("figure").count()
    assert page.get_by_role("img", name=re.compile(r"\w")).count() == page.locator("svg").count()
