#!/usr/bin/env python3
"""Information-set Monte Carlo tree search in Python, entered in a tournament against `greedy`.

Each iteration plays in another world. The tree has a node for each of the searcher's own observations, so
worlds that it cannot tell apart share their statistics. The built-in network gives a new node its prior and
its value; put your own network in its place.

Usage: python examples/search.py [--iterations 64] [--games 600] [--rules classic] [--players 2]
"""

import argparse
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import unolab

EXPLORATION = 0.3


@dataclass
class Node:
    prior: dict[str, float]
    value: float
    visits: Counter[str] = field(default_factory=Counter)
    returns: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def select(self) -> str:
        """By the PUCT rule. An action starts from the node's own value."""
        scale = EXPLORATION * math.sqrt(1 + self.visits.total())

        def score(action: str) -> float:
            return (self.value + self.returns[action] + scale * self.prior[action]) / (
                1 + self.visits[action]
            )

        return max(self.prior, key=score)


def simulate(world: unolab.Game, seat: int, tree: dict[bytes, Node]) -> float:
    """Plays on to a new node or to the end, and returns the seat's chance to win."""
    while world.to_act not in (seat, None):
        world.step(world.ask("greedy").action)
    if world.outcome is not None:
        return world.outcome.payoffs[seat]
    key = world.observation(seat).tobytes() + world.action_mask().tobytes()
    if key not in tree:
        _, prior, value = world.ask("network")
        assert prior is not None and value is not None
        tree[key] = Node(prior, value)
        return value
    node = tree[key]
    action = node.select()
    world.step(action)
    result = simulate(world, seat, tree)
    node.visits[action] += 1
    node.returns[action] += result
    return result


def search(game: unolab.Game, iterations: int, seed: int) -> int:
    seat, tree = game.to_act, dict[bytes, Node]()
    assert seat is not None
    for world in game.worlds(seat, 1 + iterations, seed, belief="network"):
        simulate(world, seat, tree)
    root = next(iter(tree.values()))
    return game.actions.index(root.visits.most_common(1)[0][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=64)
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--players", type=int, default=2)
    given = parser.parse_args()

    def policy(batch: unolab.Batch) -> list[int]:
        return [search(batch.game(row), given.iterations, seed) for row, seed in enumerate(batch.seed)]

    searcher = unolab.Bot(policy, name="search", batch=True, stateless=True)
    bots = [searcher, "greedy"]
    results = unolab.tournament(bots=bots, rules=given.rules, players=given.players, games=given.games)
    print(results.matchups.to_string(index=False))


if __name__ == "__main__":
    main()
