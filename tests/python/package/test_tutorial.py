"""Runs the code of docs/researcher-tutorial.md, and checks what its text says."""

import re

import pytest

import unolab

FIGURE = re.compile(r"\d+(?:\.\d+)?")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def figures(text):
    """Percentages become shares, so that one tolerance fits them and the scores."""
    return [float(it[0]) / (100 if text[it.end()] == "%" else 1) for it in FIGURE.finditer(text)]


def test_the_tutorial_learns_and_prints_what_it_shows(project, capsys):
    page = (project / "docs/researcher-tutorial.md").read_text()
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)

    # Another machine may round differently, and so train a slightly different policy.
    printed, shown = capsys.readouterr().out, "".join(blocks(page, "text"))
    assert FIGURE.sub("N", printed) == FIGURE.sub("N", shown)
    assert figures(printed) == pytest.approx(figures(shown), abs=0.06)

    before, after = names["before"], names["after"]
    assert before.interval[1] < 0.5
    assert 0.08 < after.win_rate - before.win_rate < 0.16
    assert 0.44 < after.win_rate < 0.51

    mine, random = names["results"]["reinforce"], names["results"]["random"]
    assert len(mine.cells) == 2 * 20
    assert mine.interval[0] > random.interval[1]
    assert mine.interval[1] < unolab.benchmark("greedy", games=200).interval[0]
