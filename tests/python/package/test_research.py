"""One encoding for all rules, explicit chance, OpenSpiel and the benchmark."""

import json
import pickle
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, exploitability, ismcts, mcts

import unolab
import unolab.gymnasium
import unolab.openspiel

pytestmark = pytest.mark.filterwarnings("ignore")


def lowest(observations, masks):
    return masks.argmax(axis=1)


def test_an_env_draws_a_rule_set_for_each_game(project, assert_replays):
    tables = [("classic", 2), (project / "rules/starfall.toml", 3), *map(unolab.random_rules, range(4))]
    opponents = [{unolab.Bot(lowest, encoding=2): 1, unolab.Bot(lowest, "first"): 1, "greedy": 1}]
    env = unolab.Env(
        tables, num_envs=60, opponents=opponents, set={"max_turns": 40}, records=True, hidden_state=True
    )
    step, records = env.reset(), []
    assert env.encoding == 2 and set(step.rules) == set(range(6))
    other = pickle.loads(pickle.dumps(env))
    for turn in range(25):
        game = env.game(turn)
        assert (game.rules, game.players) == env.rules[step.rules[turn]]
        assert (game.observation(game.to_act) == step.observation[turn]).all()
        assert (game.hidden_state(game.to_act) == step.hidden_state[turn]).all()
        step, same = (it.step(step.action_mask.argmax(axis=1)) for it in (env, other))
        assert (same.observation == step.observation).all() and (same.opponents == step.opponents).all()
        records += step.records
    assert_replays(records)
    with pytest.raises(ValueError, match="encoding=2"):
        unolab.Env(["classic", "no_mercy"], encoding=1)


def test_a_list_names_its_items(project):
    with pytest.raises(ValueError, match=r"rules\[1\]: .*11"):
        unolab.Env(["classic", ("classic", 11)])
    with pytest.raises(ValueError, match="only `Env` takes a list"):
        unolab.Game(unolab.random_rules(1))
    env = unolab.gymnasium.UnoEnv([("classic", 2), ("super", 3)])
    for seed in range(8):
        number = env.reset(seed=seed)[1]["rules"]
        assert env.batch.game(0).players == 2 + number


def test_stored_pickles_of_several_rule_sets_and_of_explicit_chance_go_on(project):
    stored = pickle.loads((project / "tests/samples/python/rule-sets.pickle").read_bytes())
    step, game = stored["env"].observe(), stored["game"]
    assert step.rules.tolist() == stored["rules"] and step.opponents.tolist() == stored["opponents"]
    assert step.observation[:, :118].tolist() == stored["hands"]
    assert (game.to_act, game.encoding) == ("chance", 2)
    game.step(game.legal()[0])
    assert game.record()["decisions"][-1]["action"] == "draw"


def test_the_second_encoding_is_the_same_in_every_place(table):
    env = unolab.Env(**table, seed=0, encoding=2)
    step, seen = env.reset(), []

    def policy(observations, masks):
        seen.append(observations[0])
        return masks.argmax(axis=1)

    bot = unolab.Bot(policy, encoding=2)
    chunk = next(unolab.self_play(**table, bots=[bot], games=1, seed=0, encoding=2, record="g.jsonl"), None)
    if chunk is not None:
        (read,) = unolab.read_records("g.jsonl", encoding=2)
        assert (chunk.observation == np.array(seen)).all() and (read.observation == chunk.observation).all()
        assert (chunk.action == chunk.mask.argmax(axis=1)).all() and (step.observation == seen[0]).all()
        assert chunk.actions == env.actions and chunk.encoding == 2


def test_a_bot_is_warned_if_its_columns_change(project):
    with pytest.raises(ValueError, match="has encoding 1"):
        unolab.evaluate(unolab.Bot(lowest), encoding=2)
    with pytest.warns(UserWarning, match="other features"):
        unolab.Env(["classic", "super"], opponents=[unolab.Bot(lowest)])
    with pytest.warns(UserWarning, match="other features"):
        unolab.benchmark(unolab.Bot(lowest), games=6)
    study = {"vary": {"players": [2, 3]}, "games": 4, "skill": "off"}
    with pytest.warns(UserWarning, match="other features"):
        unolab.compare(bots=[unolab.Bot(lowest)], **study)


def test_the_probabilities_of_chance_are_the_frequencies_of_ordinary_play(project):
    """Each card and roll of ordinary games is added up, beside the probabilities that it had."""
    changes = {"effects.1": "random { next draws 1 | none | random shows 1 random }", "opening": "number"}
    found, expected = Counter(), Counter()
    for seed in range(300):
        ordinary = unolab.Game("classic", 3, seed, changes | {"hand_size": 4, "max_turns": 12})
        while ordinary.to_act is not None:
            ordinary.step(ordinary.legal()[0])
        record, game = ordinary.record(), unolab.Game(ordinary.rules, 3, chance="explicit")
        cards, rolls, decisions = (iter(record.get(key, [])) for key in ("cards", "rolls", "decisions"))
        while game.to_act is not None:
            if game.to_act != "chance":
                game.step(next(decisions)["action"])
                continue
            outcomes = game.chance_outcomes()
            outcome = f"roll-{next(rolls)}" if "roll" in next(iter(outcomes)) else next(cards)
            expected.update(outcomes)
            found[outcome] += 1
            game.step(outcome)
        assert game.outcome == ordinary.outcome
    chi_square = sum((found[name] - count) ** 2 / count for name, count in expected.items())
    # That is four standard deviations above its mean.
    assert len(expected) == 58 and chi_square < 100


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("rules", ["classic", "classic112", "no_mercy", "super", "extreme", "starfall"])
def test_open_spiel_accepts_the_game(project, rules, players):
    # Its uniform players draw so often that a whole game would take long to check.
    given = unolab.Game(project / "rules/starfall.toml" if rules == "starfall" else rules).rules
    short = json.dumps(given | {"max_turns": 40})
    game = unolab.openspiel.UnolabGame({"rules": short, "players": players})
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


def test_open_spiel_resamples_and_searches_in_a_pickled_game(project):
    script = "random { next draws 1 | chosen shows 1 random }"
    rules = {"teams": 2, "max_turns": 20, "jump_in": "numbers", "effects": dict.fromkeys("1234", script)}
    game = pickle.loads(pickle.dumps(unolab.openspiel.UnolabGame({"rules": json.dumps(rules)})))
    state, rng, hidden = game.new_initial_state(), np.random.RandomState(0), 0
    greedy = unolab.openspiel.policy(game, "greedy")
    while not state.is_terminal():
        if not state.is_chance_node():
            seat, last = state.current_player(), state.clone()
            other = state.resample_from_infostate(seat, rng.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert greedy.action_probabilities(state, (seat + 1) % 4) == {}
            hidden += other.history() != state.history()
        state.apply_action(rng.choice(state.legal_actions()))
    assert game.num_players() == 4 and hidden > 10
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 5, random_state=rng)
    assert bot.step(last) in last.legal_actions()


def test_cfr_approaches_an_equilibrium_of_the_small_game(project):
    game = pyspiel.load_game("unolab", {"rules": str(project / "rules/mini.toml")})
    pyspiel.random_sim_test(game, num_sims=20, serialize=True, verbose=False)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(3):
        solver.evaluate_and_update_policy()
    solved, random = solver.average_policy(), unolab.openspiel.policy(game, "random")
    assert exploitability.exploitability(game, random) == pytest.approx(0.1341, abs=1e-4)
    assert exploitability.exploitability(game, solved) < 0.05


def test_the_policy_of_a_simple_bot_is_exact():
    game = unolab.Game(seed=3)
    cards = len(game.legal()) - 1
    assert game.policy_of("random") == dict.fromkeys(game.legal(), 1 / cards) | {"draw": 0}
    assert game.policy_of("network")[game.ask("network").action] == 1


def test_the_benchmark_never_changes(command):
    result = unolab.benchmark("greedy", games=60)
    assert len(result.cells) == 40 and result.interval[0] < result.score < result.interval[1]
    assert result.score == pytest.approx(np.mean([cell.multiple for cell in result.cells]))
    assert sum(cell.wins * number for number, cell in enumerate(result.cells)) == 13717
    assert f"is {result.score:.3f}" in command("benchmark", "greedy", "--games", 60, "--threads", 1).stdout
    assert unolab.benchmark(unolab.Bot(lowest, encoding=2), games=6).bot == "lowest"
