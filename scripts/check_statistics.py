"""Work out a run's estimates again from games.csv, with scipy and statsmodels, and compare.

    python scripts/check_statistics.py

It plays three comparisons and a tournament, and exits with 1 if any number disagrees.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from common import unolab, verdict
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

Frame = Any
Column = Any

SHARES = {"stalemate_rate", "turn_limit_rate", "comeback_rate", "first_seat_edge", "skill_edge"}
SHARES |= {"knockout_win_rate"}


class Checks:
    def __init__(self) -> None:
        self.made: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()

    def same(self, kind: str, ours: Any, theirs: Any, tolerance: float = 1e-6) -> None:
        ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
        self.made[kind] += ours.size
        if not np.allclose(ours, theirs, rtol=tolerance, atol=1e-9, equal_nan=True):
            self.failed[kind] += 1
            print(f"{kind}: unolab has {ours}, the reference has {theirs}")


def team_count(variant: dict[str, Any]) -> int:
    """Without teams, each seat is a team of its own."""
    return int(variant["rules"].get("teams") or variant["players"])


def ratios(games: Frame, teams: int) -> dict[str, tuple[Column, Column]]:
    """Each metric's numerator and denominator, for each game."""
    won, every = (games.end == "won") * 1, games.game * 0 + 1
    found = {
        "stalemate_rate": (games.end == "stalemate", every),
        "turn_limit_rate": (games.end == "turn_limit", every),
        "turns_mean": (games.turns * won, won),
        "active_turns_mean": (games.active_turns * won, won),
        "first_seat_edge": (games.winner_seat % teams == 0, won),
        "choice_rate": (games.choice_turns, games.turns),
        "accept_rate": (games.accept_turns, games.turns),
        "comeback_rate": (games.comeback, won),
        "skill_edge": (games.skill_win == 1, games.skill_win.notna()),
    }
    for name in ["longest_wait", "lead_changes", "largest_attack", "largest_hand"]:
        found[f"{name}_mean"] = (games[name], every)
    if "knockouts" in games:
        found |= {
            "knockouts_mean": (games.knockouts, every),
            "knockout_win_rate": (games.knockout_win, every),
        }
    if "rounds" in games:
        found |= {f"{name}_mean": (games[name].fillna(0) * won, won) for name in ["rounds", "margin"]}
    for entry in range(teams):
        found[f"win_rate_{entry}"] = (games.winner_entry == entry, every)
    return {name: (x.to_numpy(float), y.to_numpy(float)) for name, (x, y) in found.items()}


def influence(x: Column, y: Column) -> Column:
    """A ratio as a mean of one value for each game (the delta method)."""
    ratio = x.sum() / y.sum()
    return ratio + (x - ratio * y) / y.mean()


def mean_interval(values: Column) -> list[float]:
    if np.ptp(values) == 0:
        return [values[0]] * 3
    return [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()]


def wilson(hits: float, trials: float) -> Column:
    return np.array([hits / trials, *proportion_confint(hits, trials, method="wilson")])


def fair_share(games: Frame, variant: dict[str, Any]) -> float:
    """Seat 0's, if each won game goes by lot to a seat present in its last turn. Seats only leave here."""
    turns = games.turns[games.end == "won"]
    present = np.ones((len(turns), team_count(variant)))
    for change in variant["rules"]["table_changes"]:
        present[turns > change["turn"], change["seat"]] = 0
    return float((present[:, 0] / present.sum(axis=1)).mean())


def deck_copies(rules: dict[str, Any]) -> dict[str, int]:
    """The cards of each rank in the whole deck."""
    declared = rules.get("ranks", {})
    wilds = {"wild", "wild4"} | {name for name, rank in declared.items() if rank["wild"]}
    copies = {name: rank["copies"] for name, rank in declared.items()} | rules["copies"]
    return {rank: n * rules["decks"] * (1 if rank in wilds else 4) for rank, n in copies.items()}


def check_variant(checks: Checks, files: dict[str, Frame], variant: dict[str, Any]) -> None:
    own = {name: frame[frame.variant == variant["label"]] for name, frame in files.items()}
    games, teams, bounds = own["games"], team_count(variant), ["ci_low", "ci_high"]
    summary = own["summary"].set_index("metric")[["value", *bounds]]
    for name, (x, y) in ratios(games, teams).items():
        if name.startswith("win_rate"):
            ours = own["bots"].set_index("entry").loc[int(name[-1]), ["win_rate", *bounds]]
            checks.same("win rates", ours, wilson(x.sum(), y.sum()))
        elif name in SHARES:
            fair = {"first_seat_edge": fair_share(games, variant), "skill_edge": 1 / teams}.get(name, 0)
            checks.same("shares", summary.loc[name], wilson(x.sum(), y.sum()) - fair)
        elif name.endswith("rate"):
            checks.same("rates of turns", summary.loc[name], mean_interval(influence(x, y)), 1e-5)
        else:
            checks.same("means", summary.loc[name], mean_interval(x[y == 1]))
    for seat in own["seats"].itertuples():
        theirs = wilson((games.winner_seat % teams == seat.seat % teams).sum(), len(games))
        checks.same("win rates", [seat.win_rate, seat.ci_low, seat.ci_high], theirs)
    turns = games.turns[games.end == "won"]
    for name, level in [("turns_median", 0.5), ("turns_p90", 0.9), ("turns_p99", 0.99)]:
        interval = stats.quantile_test(turns, p=level).confidence_interval()
        checks.same(
            "quantiles",
            summary.loc[name],
            [np.quantile(turns, level, method="inverted_cdf"), *interval],
        )

    rules, hands = variant["rules"], games.opening_hand.fillna("").str.split()
    copies = deck_copies(rules)
    size, deck = rules["hand_size"] * variant["players"] // teams, sum(copies.values())
    dealt = hands.explode().dropna().str.split("-").str[-1]
    for card in own["cards"].itertuples():
        expected = size * copies[card.card_rank] / deck
        held = (dealt == card.card_rank).groupby(level=0).sum().reindex(games.index)
        scale = teams * expected * (deck - size) / (deck - 1)
        theirs = mean_interval(((held - expected).fillna(0) / scale).to_numpy(float))
        checks.same("opening values", [card.opening_value, card.ci_low, card.ci_high], theirs)


def check_differences(checks: Checks, files: dict[str, Frame], teams: dict[str, int]) -> None:
    games, differences = files["games"], files["differences"]
    terms = {label: ratios(games[games.variant == label], count) for label, count in teams.items()}
    for row in differences.itertuples():
        if row.metric in terms[row.variant]:
            own, base = (influence(*terms[label][row.metric]) for label in (row.variant, row.baseline))
            theirs = [0, np.nan, np.nan, np.nan]
            if np.ptp(own - base) > 0:
                test = stats.ttest_rel(own, base)
                theirs = [own.mean() - base.mean(), *test.confidence_interval(), test.pvalue]
            checks.same("differences", [row.difference, row.ci_low, row.ci_high, row.p_value], theirs, 1e-5)
    for _, family in differences.dropna(subset="p_value").groupby("metric"):
        checks.same("adjusted p-values", family.p_adjusted, multipletests(family.p_value, method="holm")[1])


def check_ratings(checks: Checks, files: dict[str, Frame], players: int) -> None:
    """Logistic regression with errors clustered by deal. It has no prior, hence the tolerance."""
    games, ratings = files["games"][files["games"].end == "won"], files["ratings"]
    pair = games.variant.str.extract(r": (.*) v (.*)")
    design = np.column_stack([(pair[0] == bot) * 1.0 - (pair[1] == bot) for bot in ratings.bot[1:]])
    offset = np.full(len(games), -np.log(players - 1))
    model = sm.GLM((games.winner_entry == 0) * 1.0, design, family=sm.families.Binomial(), offset=offset)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": games.deal.to_numpy()})
    theirs = np.column_stack([fit.params, fit.conf_int()]) * 400 / np.log(10)
    checks.same("ratings", ratings[["elo", "ci_low", "ci_high"]][1:], theirs, 0.002)


def load(checks: Checks, folder: Path) -> dict[str, Frame]:
    files = {path.stem: pd.read_csv(path) for path in folder.glob("*.csv")}
    text = {"variant", "baseline", "metric", "bot", "opponent", "card_rank", "effect", "mechanic", "end"}
    text |= {"seating", "opening_hand", "setting", "verdict"}
    for name, frame in files.items():
        for column in frame.columns if name != "variants" else []:
            checks.same("column types", pd.api.types.is_numeric_dtype(frame[column]), column not in text)
    return files


def check_comparison(checks: Checks, arguments: str, out: Path) -> None:
    unolab(f"compare {arguments} --skill greedy,random --per-game", out)
    files, variants = load(checks, out), json.loads((out / "run.json").read_text())["settings"]["variants"]
    for variant in variants:
        check_variant(checks, files, variant)
    check_differences(checks, files, {variant["label"]: team_count(variant) for variant in variants})


def main() -> int:
    checks = Checks()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        grid = "--vary skip_stacking=off,from_self,from_next --vary max_turns=60,10000"
        check_comparison(checks, f"--rules super --bots greedy,random --players 3 {grid} --games 10k", out)
        table = "--rules no_mercy --set teams=2 --set jump_in=adds --set max_turns=400"
        check_comparison(checks, f"{table} --bots greedy,random --vary match_to=0,1000 --games 2k", out)
        unolab("compare --vary table_changes=30:3:leave,40:0:leave --games 4k --per-game", out)
        files = load(checks, out)
        for variant in json.loads((out / "run.json").read_text())["settings"]["variants"]:
            check_variant(checks, files, variant)
        unolab("tournament --bots random,greedy,network --players 3 --games 12k --per-game", out)
        check_ratings(checks, load(checks, out), 3)
    results = [
        verdict(not checks.failed[kind], f"{kind}: {made} numbers") for kind, made in checks.made.items()
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
