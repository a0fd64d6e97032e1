"""Follows docs/designer-tutorial.md: its own files and commands, and its steps in the playtest page."""

import csv
import os
import re
import subprocess
from pathlib import Path

import pytest
from browser import chromium
from playtester import Playtester
from playwright.sync_api import expect

PROJECT = Path(__file__).resolve().parents[2]
UNOLAB = str(Path(os.environ.get("UNOLAB", PROJECT / "target/debug/unolab")).resolve())
TUTORIAL = (PROJECT / "docs/designer-tutorial.md").read_text()
STEPS = dict(enumerate(TUTORIAL.split("\n## ")[1:], start=1))
BLOCK = re.compile(r"(.*?)^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
BEFORE_THE_PLAYTEST = range(1, 6)


def follow(step, folder):
    """Saves each `toml` block, runs each `sh` block, and finds each `text` block in the output before it."""
    outputs = []
    for prose, language, text in BLOCK.findall(STEPS[step]):
        if language == "toml":
            (folder / re.findall(r"`(\S+\.toml)`", prose)[-1]).write_text(text)
        elif language == "sh":
            shell = ["bash", "-ec", 'unolab() { "$0" "$@"; }\n' + text, UNOLAB]
            ran = subprocess.run(shell, cwd=folder, capture_output=True, text=True, timeout=600)
            assert ran.returncode == 0, ran.stderr
            outputs.append(ran.stdout)
        else:
            assert language == "text"
            assert text.strip() in outputs[-1]
    return outputs


def rows(path, **wanted):
    with path.open(newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def opening_values(output, card):
    """In percentage points, from the sentence that calls the card too strong."""
    worth = re.search(rf"The {re.escape(card)} card is too strong[^:]*: being dealt one is (.*?) pp", output)
    return [float(number) for number in re.findall(r"\d+\.\d", worth[1])]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial")


@pytest.fixture(scope="module")
def printed(folder):
    return {step: follow(step, folder) for step in BEFORE_THE_PLAYTEST}


def test_no_step_is_left_out():
    assert [text.split(".")[0] for text in STEPS.values()] == list("1234567")
    assert "```" not in STEPS[6]


def test_the_first_broom_is_too_strong(printed):
    [cards] = printed[2]
    assert all(value == pytest.approx(40, abs=10) for value in opening_values(cards, "Broom"))
    assert "The limit is 8.3 pp" in cards


def test_the_search_gives_the_figures_of_the_table(printed, folder):
    assert "the search was rough" in printed[3][0]
    claimed = dict(re.findall(r"^\| `(.+)` \| about (\d+) points \|$", STEPS[3], re.MULTILINE))
    designs = rows(folder / "fair/designs.csv") + rows(folder / "fair/baseline.csv")
    measured = {row["effects.broom"]: 100 * float(row["opening_value.broom"]) for row in designs}
    assert measured == pytest.approx({effect: int(points) for effect, points in claimed.items()}, abs=5)


def test_the_new_broom_is_fair_and_keeps_the_length(printed, folder):
    cards, _, comparison = printed[4]
    assert "Broom card is too" not in cards
    assert all(value == pytest.approx(12, abs=4) for value in opening_values(cards, "Wild +4"))
    lengths = [float(row["value"]) for row in rows(folder / "third/summary.csv", metric="turns_mean")]
    assert lengths == pytest.approx([50, 50], abs=4)
    [share] = rows(folder / "third/verdicts.csv", metric="worst_hit_share")
    assert [float(share["least"]), float(share["most"])] == pytest.approx([-0.05, -0.05], abs=0.025)
    assert "unsettled" in comparison


def test_the_sheet_and_the_cards_have_the_new_broom(printed, folder):
    sheet, cards = ((folder / name).read_text() for name in ["sheet.html", "cards.html"])
    assert "Then you draw three cards." in sheet and "Then you draw three cards." in cards
    assert cards.count('class="place') == 112


def test_a_playtest_gives_a_bot_for_the_next_study(printed, folder):
    buttons = ["Open a rules file", "Deal", "Send", "Make a playtest file", "Send", "Download my games"]
    assert re.findall(r"\*\*(.+?)\*\*", STEPS[6]) == buttons
    with chromium() as browser:
        designer = Playtester(browser)
        designer.page.get_by_label("Open a rules file").set_input_files(folder / "spring.toml")
        expect(designer.page.get_by_role("combobox", name="Rules", exact=True)).to_contain_text("spring")
        designer.deal(seed=1)
        designer.play()
        designer.press("Send")
        sent = designer.download("Make a playtest file", folder / "mail")

        tester = Playtester(browser, sent.as_uri())
        expect(tester.page.locator(".felt h2")).to_have_text("Spring Cleaning")
        tester.choose("Speed", "0")
        for game in range(3):
            if game:
                tester.press("Play again")
            tester.play(seed=game)
            expect(tester.page.locator(".prompt")).to_contain_text("wins")
        tester.press("Send")
        assert f"`{tester.download('Download my games', folder).name}`" in STEPS[6]
        assert designer.errors == tester.errors == []

    calibration, comparison = follow(7, folder)
    assert all(finding in calibration for finding in ["mistakes", "forget_uno", "--pace turn="])
    assert "Panel: table, network" in comparison and "minutes" in comparison
