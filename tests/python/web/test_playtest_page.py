"""The playtest page in headless Chromium. `npm --prefix web run build` makes it."""

import contextlib
import functools
import http.server
import json
import os
import re
import shlex
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from browser import chromium
from playtester import DESKTOP, PAGE, PHONE, Playtester
from playwright.sync_api import expect

PROJECT = Path(__file__).resolve().parents[3]
UNOLAB = str(Path(os.environ.get("UNOLAB", PROJECT / "target/debug/unolab")).resolve())
SAMPLES = PROJECT / "tests/samples/playtest"

HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--{{1}}$&'
HOSTILE_RULES = f"""
title = '{HOSTILE}'
color_names.red = '{HOSTILE}'
[ranks.trick]
name = '{HOSTILE}'
text = '{HOSTILE} <a href="https://example.invalid/">link</a>'
copies = 8
effect = "you choose {{ next draws 1 | none }}"
"""
# Each control lies within the window, and is large enough for a finger.
MISFITS = """() => [...document.querySelectorAll("button, select, input, .card")].filter((it) => {
    const box = it.getBoundingClientRect();
    return box.width && (box.left < 0 || box.right > innerWidth || box.height < 40);
}).map((it) => it.outerHTML).concat(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [])"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Whatever a test does, the page may ask for nothing but itself, and log no error."""
    testers = []

    def visit(address=None, **options):
        address = address or PAGE.as_uri()
        testers.append((address, Playtester(browser, address, **options)))
        return testers[-1][1]

    yield visit
    for address, tester in testers:
        assert {url for url in tester.requests if not url.startswith("blob:")} == {address.split("#")[0]}
        assert tester.errors == []
        tester.context.close()


def unolab(arguments, folder):
    ran = subprocess.run([UNOLAB, *shlex.split(arguments)], cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def checked_records(tester, folder):
    tester.press("Send")
    path = tester.download("Download my games", folder)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    assert unolab(f"replay --check {path.name}", folder).startswith(f"{len(records)} of {len(records)}")
    return records


def hand(tester):
    return tester.page.locator(".hand .card").evaluate_all("all => all.map((it) => it.ariaLabel)")


def test_the_page_is_small():
    assert PAGE.stat().st_size <= 5_000_000


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("rules", ["classic", "super", "extreme", "classic112", "no_mercy", "starfall"])
def test_a_whole_game_gives_a_record_that_replays(visit, tmp_path, rules, size):
    tester = visit(viewport=size)
    tester.choose("Rules", rules)
    tester.deal(seed=size["width"])
    tester.play(clicks=6)
    assert tester.page.evaluate(MISFITS) == []
    tester.play()
    expect(tester.page.locator(".prompt")).to_contain_text("wins")
    [record] = checked_records(tester, tmp_path)
    assert (record["state"]["end"], record["people"], record["bots"][0]) == ("won", [0], "person")
    assert all(("seconds" in it) == (it["seat"] == 0) for it in record["decisions"])
    of_any_record = "generator format players name bots rules look cards rolls decisions caught state"
    assert set(record) - set(of_any_record.split()) <= {"people", "forced"}


def test_people_at_one_device_see_only_their_own_hands(visit, tmp_path):
    tester = visit(viewport=PHONE)
    tester.seat("", "", "network")
    tester.deal(seed=1)
    for seat in [0, 1]:
        expect(tester.page.locator(".prompt")).to_have_text(f"Pass the device to seat {seat}.")
        assert tester.page.locator(".card").count() == 1 and "dealt" not in tester.page.inner_text(".game")
        tester.press(f"I am seat {seat}. Show my cards")
        assert len(hand(tester)) >= 7
        assert re.findall(r"Seat (\d).{0,7} is dealt", tester.page.inner_text(".log")) == [str(seat)]
        while tester.page.locator(".hand").count() and tester.page.locator("[data-action]").count():
            tester.page.locator("[data-action]").first.click()
        if tester.page.locator("[data-stop=look] .hand").count():
            tester.press("Go on")
    tester.play(clicks=1)
    tester.page.reload()
    tester.page.wait_for_selector(".own")
    assert hand(tester) == []
    tester.play()
    assert checked_records(tester, tmp_path)[0]["people"] == [0, 1]
    assert "--pace turn=" in unolab("calibrate classic-games.jsonl", tmp_path)


def test_a_reload_loses_neither_a_game_nor_an_edit(visit, tmp_path):
    tester = visit()
    tester.deal(seed=2)
    tester.play()
    tester.press("Play again")
    tester.press("Set up another game")
    tester.deal(seed=3)
    tester.play(clicks=2)
    tester.page.wait_for_selector("[data-stop=move]")
    before = tester.page.inner_text(".game")
    tester.type_rules("hand_size = 3")
    tester.page.reload()
    tester.page.wait_for_selector("[data-stop=move]")
    assert tester.page.inner_text(".game") == before
    assert [it["state"]["end"] for it in checked_records(tester, tmp_path)] == ["won", None, None]
    tester.press("Edit")
    assert tester.download("Save the rules file", tmp_path).read_text() == "hand_size = 3"


def test_a_keyboard_is_enough(visit):
    tester = visit()
    keyboard, focused = tester.page.keyboard, tester.page.locator(":focus")
    while not focused.count() or focused.inner_text() != "Deal":
        keyboard.press("Tab")
    keyboard.press("Tab")
    keyboard.type("4\n")
    tester.page.wait_for_selector("[data-stop=move]")
    keyboard.press("h")
    expect(tester.page.locator(".hint")).to_contain_text("A strong bot would choose")
    tester.choose("Speed", "0")
    while (
        tester.page.wait_for_selector("[data-stop=move], [data-stop=end]").get_attribute("data-stop") != "end"
    ):
        for key in ["u", "ArrowRight", "Enter"]:
            keyboard.press(key)
    assert "Seat 0 (you) is caught" not in tester.page.inner_text(".log")


def test_an_edit_an_error_and_a_study_with_the_figures_of_the_command_line(visit, tmp_path):
    tester = visit()
    page = tester.page
    tester.type_rules("# Mine\nhand_size = 50\n")
    expect(page.get_by_role("alert")).to_contain_text("mine.toml, line 2")
    tester.type_rules("# Mine\nhand_size = 6\n")
    tester.press("Options")
    page.get_by_label("Hand size").fill("5")
    page.get_by_label("Draw stacking").select_option("any")
    tester.press("Cards")
    tester.choose("From the cookbook", "Sniper")
    tester.press("Add it")
    page.locator("[name='effects.sniper']").fill("chosen drows 2")
    expect(page.get_by_role("alert")).to_contain_text("drows")
    page.locator("[name='effects.sniper']").fill("chosen draws 2")
    expect(page.locator(".reading li", has_text="Sniper").locator("mark")).to_contain_text("draws two cards")
    assert tester.download("Save the rules file", tmp_path).read_text().startswith("# Mine\nhand_size = 5\n")
    cards = tester.download("Save cards to print", tmp_path).read_text()
    assert cards.strip() == unolab("rules mine.toml --cards", tmp_path).strip()

    for question, command in [
        ("What did my change do?", "compare --variant mine:rules=mine.toml"),
        ("What does each card do?", "cards --rules mine.toml"),
    ]:
        tester.ask(question, games="1500", seed="7", players="3")
        expect(page.frame_locator("iframe").locator(".answer")).to_be_visible(timeout=200_000)
        unolab(f"{command} --games 1500 --seed 7 --players 3 --out native --force", tmp_path)
        tables = list((tmp_path / "native").glob("*.csv"))
        assert len(tables) >= 8
        for table in tables:
            assert tester.download(table.name, tmp_path).read_text() == table.read_text(), table.name


def test_a_study_can_be_stopped_and_refused(visit):
    tester = visit()
    tester.ask("What does each card do?", games="many")
    expect(tester.page.get_by_role("alert")).to_contain_text("--games")
    tester.ask("What does each card do?", games="1000m")
    expect(tester.page.get_by_text(re.compile(r"[1-9]\d+ of 1,000,000,000 games"))).to_be_visible(
        timeout=60_000
    )
    tester.press("Stop")
    expect(tester.page.frame_locator("iframe").locator("header")).to_contain_text("partial", timeout=60_000)


def test_a_playtest_file_opens_into_its_game_and_its_text_stays_text(visit, tmp_path):
    designer = visit()
    designer.type_rules(HOSTILE_RULES)
    (tmp_path / "table.toml").write_text("bot = 'network'\nnetwork = 'own.network'\nmistakes = 0.2")
    (tmp_path / "unused.toml").write_text("bot = 'random'")
    shutil.copy(PROJECT / "strategies/classic-table.network", tmp_path / "own.network")
    designer.press("Send")
    files = [tmp_path / name for name in ["table.toml", "unused.toml", "own.network"]]
    designer.page.get_by_label("Open a bot's files").set_input_files(files)
    designer.seat("table.toml", "")
    sent = designer.download("Make a playtest file", tmp_path / "another folder")
    assert "unused.toml" not in sent.read_text()

    tester = visit(sent.as_uri(), viewport=PHONE)
    expect(tester.page.locator(".felt h2")).to_have_text(HOSTILE)
    expect(tester.page.locator(".seats li").first).to_contain_text("table")
    tester.choose("Speed", "0")
    tester.play()
    assert checked_records(tester, tmp_path)[0]["look"]["names"]["trick"] == HOSTILE
    tester.ask("What does each card do?", games="20", bots="table.toml")
    expect(tester.page.frame_locator("iframe").locator("body")).to_contain_text(HOSTILE, timeout=60_000)
    for tab in ["Edit", "Send", "Play"]:
        tester.press(tab)
        assert tester.page.evaluate(MISFITS) == []
        for frame in [*tester.page.frames, designer.page]:
            assert frame.locator("img, a[href^=http]").count() == 0
        assert tester.page.evaluate("window.hacked") is None


def test_a_hosted_page_sends_a_game_as_a_link(visit):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=PAGE.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server, contextlib.ExitStack() as stack:
        threading.Thread(target=server.serve_forever).start()
        stack.callback(server.shutdown)
        designer = visit(f"http://127.0.0.1:{server.server_port}/{PAGE.name}")
        designer.type_rules(HOSTILE_RULES)
        designer.press("Send")
        designer.press("Make a link")
        link = designer.page.get_by_label("Copy this link").input_value()
        expect(visit(link).page.locator(".felt h2")).to_have_text(HOSTILE)
        expect(visit(link[:-40]).page.get_by_role("alert")).to_contain_text("cut short")


def test_what_a_browser_has_stored_still_opens(visit, tmp_path):
    tester = visit(PAGE.as_uri() + (SAMPLES / "link.txt").read_text().strip())
    stored = json.loads((SAMPLES / "storage.json").read_text())
    tester.page.evaluate("stored => { localStorage.clear(); Object.assign(localStorage, stored); }", stored)
    tester.page.reload()
    tester.page.wait_for_selector("[data-stop=move]")
    expected = [json.loads(line) for line in (SAMPLES / "games.jsonl").read_text().splitlines()]
    assert checked_records(tester, tmp_path) == expected
    tester.press("Play")
    tester.play()
    expect(tester.page.locator(".prompt")).to_contain_text("wins")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_printed_cards_are_whole_and_of_poker_size(browser, tmp_path, paper):
    long = f"[ranks.long]\nname = '{'Many words ' * 18}'\ntext = '{'Lorem ipsum dolor. ' * 52}'\ncopies = 1\n"
    wide = f"[ranks.wide]\nname = '{'星' * 12}'\ntext = '{'星星的雨。' * 30}'\neffect = 'swap'\nwild = true\n"
    (tmp_path / "mine.toml").write_text((PROJECT / "rules/starfall.toml").read_text() + long + wide)
    unolab("rules mine.toml --cards --out cards.html", tmp_path)
    page = browser.new_page()
    page.goto((tmp_path / "cards.html").as_uri())
    page.emulate_media(media="print")
    box = page.locator(".place").first.bounding_box()
    assert (box["width"], box["height"]) == pytest.approx((2.5 * 96, 3.5 * 96), abs=0.1)
    spill = "all => all.filter((it) => it.scrollHeight > it.clientHeight + 1).map((it) => it.innerText)"
    assert page.locator(".panel, .face").evaluate_all(spill) == []
    assert page.locator(".place").count() == 134
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 15
