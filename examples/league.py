#!/usr/bin/env python3
"""A league in NumPy: a policy trains against its own checkpoints, and a tournament rates them all.

The learner is an actor-critic with one hidden layer. It meets most often the checkpoints that it loses to.

Usage: python examples/league.py [--generations 6] [--updates 400] [--rules classic] [--games 20000]
"""

import argparse
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import unolab

Array: TypeAlias = NDArray[Any]
HIDDEN, GAMES, STEPS, LAMBDA, ENTROPY, RATE = 128, 512, 16, 0.8, 0.003, 0.002
rng = np.random.default_rng(0)


def forward(weights: list[Array], observation: Array, mask: Array) -> tuple[Array, Array, Array, Array]:
    """The inputs, the hidden layer, the log-probabilities and the values."""
    inputs = np.minimum(observation, 8).astype(np.float32)
    hidden = np.maximum(inputs @ weights[0], 0)
    outputs = hidden @ weights[1]
    logits = np.where(mask, outputs[:, 1:], np.float32(-30))
    return inputs, hidden, logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)), 0.5 + outputs[:, 0]


def checkpoint(weights: list[Array], name: str) -> unolab.Bot:
    frozen = [layer.copy() for layer in weights]
    return unolab.Bot(lambda obs, mask: forward(frozen, obs, mask)[2].argmax(axis=1), name, stateless=True)


def gradient(weights: list[Array], env: unolab.Env, losses: dict[str, float]) -> list[Array]:
    """Plays some steps, and keeps a running mean of the losses against each opponent."""
    step, trajectory = env.observe(), []
    for _ in range(STEPS):
        inputs, hidden, logs, values = forward(weights, step.observation, step.action_mask)
        actions = np.where(step.action_mask, logs + rng.gumbel(size=logs.shape), -np.inf).argmax(axis=1)
        step = env.step(actions)
        ended = step.terminated | step.truncated
        trajectory.append((inputs, hidden, logs, values, actions, step.reward, ended))
        for name, reward in zip(step.opponents[ended, 0], step.reward[ended], strict=True):
            losses[name] += 0.002 * (1 - reward - losses[name])
    returns = forward(weights, step.observation, step.action_mask)[3]
    sums = [np.zeros_like(layer) for layer in weights]
    for inputs, hidden, logs, values, actions, reward, ended in reversed(trajectory):
        advantage, shares = np.where(ended, reward, returns) - values, np.exp(logs)
        returns = values + LAMBDA * advantage
        slopes = -shares * (
            advantage[:, None] + ENTROPY * (logs - (shares * logs).sum(axis=1, keepdims=True))
        )
        slopes[np.arange(GAMES), actions] += advantage
        slopes = np.column_stack([0.1 * advantage, slopes])
        sums[0] += inputs.T @ (slopes @ weights[1].T * (hidden > 0))
        sums[1] += hidden.T @ slopes
    return sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=6)
    parser.add_argument("--updates", type=int, default=400)
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--games", type=int, default=20_000)
    given = parser.parse_args()

    env = unolab.Env(given.rules, players=2, num_envs=GAMES, opponents=["random"])
    shapes = [(len(env.features), HIDDEN), (HIDDEN, 1 + len(env.actions))]
    weights = [rng.normal(0, 0.02, shape).astype(np.float32) for shape in shapes]
    means, squares = [np.zeros_like(it) for it in weights], [np.ones_like(it) for it in weights]
    league, losses = [checkpoint(weights, "generation 0")], {"random": 0.5}
    env.reset()
    for generation in range(1, given.generations + 1):
        losses[league[-1].name] = 0.5
        for update in range(given.updates):
            if update % 50 == 0:
                env.opponents = [{bot: losses[bot.name] ** 2 for bot in league}]
            # Adam, with a rate that falls from one generation to the next.
            for at, slope in enumerate(gradient(weights, env, losses)):
                means[at] += 0.1 * (slope - means[at])
                squares[at] += 0.01 * (slope**2 - squares[at])
                weights[at] += RATE / generation**0.5 * means[at] / (np.sqrt(squares[at]) + 1e-3)
        league.append(checkpoint(weights, f"generation {generation}"))
        print(
            f"{league[-1].name} against greedy: {unolab.evaluate(league[-1], given.rules, games=given.games)}"
        )

    results = unolab.tournament(bots=[*league[1:], "greedy", "random"], rules=given.rules, games=given.games)
    print(results.ratings.to_string(index=False))


if __name__ == "__main__":
    main()
