import copy
import pickle
import random
import re

import numpy as np
import pytest

import unolab


def play(game, steps, seed=0):
    chance = random.Random(seed)
    while game.to_act is not None and (steps := steps - 1) >= 0:
        game.step(chance.choice(game.legal()))
    return game


def test_names_and_numbers_play_the_same_game(table, assert_replays):
    by_name, by_number, chance = unolab.Game(**table, seed=3), unolab.Game(**table, seed=3), random.Random(0)
    while by_name.to_act is not None:
        numbers = np.flatnonzero(by_number.action_mask())
        assert {by_number.actions[number] for number in numbers} == set(by_name.legal())
        number = chance.choice(numbers)
        by_name.step(by_number.actions[number])
        by_number.step(number)
    record, outcome = by_name.record(), by_name.outcome
    assert record == by_number.record()
    assert [outcome.end, outcome.winner, outcome.points] == [
        record["state"][key] for key in ("end", "winner", "points")
    ]
    assert by_name.legal() == []
    assert_replays([record, play(unolab.Game(**table), 5).record()])


def test_copies_and_pickles_are_exact_and_apart(table):
    game = play(unolab.Game(**table, seed=1), 10)
    before = game.record()
    copies = [copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    ends = [play(other, 10_000).record() for other in copies]
    assert game.record() == before
    assert ends == [play(game, 10_000).record()] * 3


def test_a_resampled_game_looks_the_same_and_replays(table, assert_replays):
    records, hidden = [], set()
    for seed in range(10):
        game = play(unolab.Game(**table, seed=seed), 6 * seed)
        seat = game.to_act or 0
        other = game.resample(seat, seed)
        assert (other.view(seat), other.events(seat)) == (game.view(seat), game.events(seat))
        assert other.legal() == game.legal()
        np.testing.assert_array_equal(other.observation(seat), game.observation(seat))
        hidden.add((other.hidden_state(seat) == game.hidden_state(seat)).all())
        records.append(play(other, 10_000).record())
    assert False in hidden
    assert_replays(records)


def test_a_script_asks_for_its_options_and_the_outcome_has_the_places():
    game = unolab.Game(players=3, set={"before_turn": "you choose { none | next draws 1 }", "hand_cap": 8})
    assert (game.asks, game.legal()) == ("option", ["option-1", "option-2"])
    seat = game.to_act
    assert game.view(seat)["script"]["options"] == [
        "nothing happens",
        "the next player immediately draws one card",
    ]
    game.step(game.actions.index("option-2"))
    assert sum(game.view(seat)["hand_sizes"]) == 22
    outcome = play(unolab.Game(players=3, set={"play_on": True}), 100_000).outcome
    assert sorted(outcome.places) == [0, 1, 2]
    assert outcome.places[0] == outcome.winner


def test_a_resampled_game_does_not_know_who_may_jump_in():
    holds = []
    for seed in range(100):
        game = unolab.Game(players=3, seed=seed, set={"jump_in": "cancels"})
        while game.asks not in ("jump_in", None):
            game.step(game.legal()[0])
        if (asked := game.to_act) is not None:
            other = game.resample((asked + 1) % 3, seed)
            holds.append(game.view(asked)["top"] in other.view(asked)["hand"])
    assert len(holds) > 50 and sum(holds) < 0.2 * len(holds)


def test_features_say_what_the_view_says():
    game = play(unolab.Game("classic", players=3, seed=2), 12)
    view, value = game.view(1), dict(zip(game.features, game.observation(1), strict=True))
    for card in game.actions[:54]:
        assert value[f"hand.{card}"] == view["hand"].count(card)
        assert value[f"played.{card}"] == [*view["play_pile"], view["top"]].count(card)
    sizes = [value[f"seat-{distance}.cards"] for distance in (2, 0, 1)]
    assert sizes == view["hand_sizes"]
    assert value[f"top.{view['top'].split('-')[-1]}"] == 1
    drawn = [event for event in game.events(1) if event["event"] == "drew"]
    assert all((event["card"] is None) == (event["seat"] != 1) for event in drawn)


def test_a_seat_remembers_the_hand_that_it_gave_away():
    game, chance = unolab.Game(set={"effects": dict.fromkeys("0123456", "swap")}), random.Random(0)
    while not any("hand" in event for event in game.events(0)):
        game.step(chance.choice(game.legal()))
    value = dict(zip(game.features, game.observation(0), strict=True))
    known = {card: value[f"seat-1.known.{card}"] for card in game.actions[:54]}
    assert sum(known.values()) >= 5
    assert all(count <= game.view(1)["hand"].count(card) for card, count in known.items())


@pytest.mark.parametrize("bot", ["random", "greedy", "network", "mcts:iterations=50"])
def test_a_bot_can_be_asked(table, bot):
    game = next(game for seed in range(50) if (game := unolab.Game(**table, seed=seed)).to_act is not None)
    before, advice = game.record(), game.ask(bot)
    assert advice.action in game.legal()
    assert (game.ask(bot), game.record()) == (advice, before)
    if bot in ("random", "greedy"):
        assert (advice.probabilities, advice.value) == (None, None)
    else:
        assert list(advice.probabilities) == game.legal()
        assert sum(advice.probabilities.values()) == pytest.approx(1, abs=1e-4)
        assert 0 <= advice.value <= 1


def test_bad_input_changes_nothing():
    game = unolab.Game()
    before = game.record()
    for action in ["challenge", "plum", -1, 64, 1 << 80, 1.0, None, True]:
        with pytest.raises(ValueError, match=r"legal|action"):
            game.step(action)
    for seat in [2, -1, "0", None]:
        with pytest.raises(ValueError, match="seat"):
            game.view(seat)
    with pytest.raises(ValueError, match="gredy"):
        game.ask("gredy")
    assert game.record() == before
    with pytest.raises(ValueError, match="over"):
        play(game, 10_000).step("draw")
    with pytest.raises(ValueError, match="over"):
        game.ask("greedy")
    with pytest.raises(ValueError, match="upgrade unolab"):
        pickle.loads(pickle.dumps(game).replace(b'"format":1', b'"format":9'))


def test_errors_are_those_of_the_command(command):
    with pytest.raises(ValueError) as error:
        unolab.Game(set={"draw": "two"})
    assert str(error.value) in command("run", "--set", "draw=two").stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/agents.md", "docs/research.md"])
def test_the_examples_of_the_manual_run(project, page):
    examples = re.findall(r"```python\n(.*?)```", (project / page).read_text(), re.DOTALL)
    names = {}
    for example in examples:
        if "sb3_contrib" not in example:
            exec(example, names)
    assert "unolab" in names
