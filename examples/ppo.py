"""Trains a policy against `greedy` with PPO (Schulman et al., 2017), and measures it as it learns.

pip install . torch && python examples/ppo.py --minutes 10

With several `--rules`, or with `--variants N`, it learns one policy for all of them in encoding 2, and is
measured under `--test-rules`, or under one more variant. It then also plays with the rules' features zeroed.
"""

import argparse
import random
import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import unolab

GAMES, HORIZON, MINIBATCH = 1024, 32, 1024
WIDTH, LEARNING_RATE, CLIP, ENTROPY, LAMBDA = 48, 3e-3, 0.2, 0.005, 0.8
REPORTS = 10
COLORS = ("red", "yellow", "green", "blue")
EFFECTS = ["skip", "reverse", "draw2", "draw4", "again", "swap", "discard_color"]


def variant(seed: int) -> dict[str, Any]:
    """`classic`, in which three of the numbers have an effect."""
    chance = random.Random(seed)
    effects = {str(number): chance.choice(EFFECTS) for number in chance.sample(range(10), 3)}
    return {"base": "classic", "effects": effects, "draw_stacking": chance.choice(["off", "any"])}


def split_by_color(names: list[str]) -> tuple[Tensor, Tensor]:
    """The columns of each color, and the remaining ones."""
    ends = [name.split(".")[-1] for name in names]
    colored = [
        [column for column, end in enumerate(ends) if end == color or end.startswith(f"{color[0]}-")]
        for color in COLORS
    ]
    return torch.tensor(colored), torch.tensor(np.setdiff1d(range(len(names)), colored))


class Agent(nn.Module):  # type: ignore[misc]
    """The four colors play alike, so they share their weights. That saves most of the learning."""

    def __init__(self, features: list[str], actions: list[str]) -> None:
        super().__init__()
        self.colored, self.plain = split_by_color(features)
        colored_actions, plain_actions = split_by_color(actions)
        self.action_order = torch.cat([colored_actions.flatten(), plain_actions]).argsort()
        self.color_in, self.table_in = (
            nn.Linear(self.colored.shape[1], WIDTH),
            nn.Linear(len(self.plain), WIDTH),
        )
        self.color_mix, self.table_mix = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.color_out = nn.Linear(WIDTH, colored_actions.shape[1])
        self.table_out, self.critic = nn.Linear(WIDTH, len(plain_actions)), nn.Linear(WIDTH, 1)

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The log of each action's probability, and the chance to win."""
        inputs = observation.clamp(max=12).float().sqrt()
        colors = (
            self.color_in(inputs[:, self.colored]) + self.table_in(inputs[:, self.plain])[:, None]
        ).relu()
        colors = (self.color_mix(colors) + self.table_mix(colors.mean(1))[:, None]).relu()
        table = colors.mean(1)
        logits = torch.cat([self.color_out(colors).flatten(1), self.table_out(table)], 1)[
            :, self.action_order
        ]
        return logits.masked_fill(~mask, -1e4).log_softmax(1), self.critic(table)[:, 0].sigmoid()

    def favorite(self, observation: NDArray[np.uint8], mask: NDArray[np.bool_]) -> NDArray[np.int64]:
        with torch.no_grad():
            return np.asarray(self(torch.from_numpy(observation), torch.from_numpy(mask))[0].argmax(1))


class GeneralAgent(Agent):
    """For encoding 2. It rates each card by what its rank does, so it can play a rank that it never met."""

    def __init__(self, features: list[str], actions: list[str]) -> None:
        nn.Module.__init__(self)

        def columns(*stems: str) -> list[int]:
            return [column for column, name in enumerate(features) if name.startswith(stems)]

        cards = [name.removeprefix("hand.") for name in features if name.startswith("hand.")]
        ranks = [name.removeprefix("top.") for name in features if name.startswith("top.")]
        self.ranks = torch.tensor([columns(f"rules.rank.{rank}.") for rank in ranks])
        self.rank_of = torch.tensor([ranks.index(card.split("-")[-1]) for card in cards])
        self.color_of = torch.tensor([["r-", "y-", "g-", "b-", "wi"].index(card[:2]) for card in cards])
        self.hand = torch.tensor(columns("hand."))
        self.colors = torch.tensor([columns(f"color.{it}", f"seat-1.may_hold.{it}") for it in COLORS])
        self.table = torch.tensor(
            columns("asks.", "attack.", "seat-0.cards", "seat-1.cards", "rules.draw_stacking")
        )
        self.rank_in, self.table_in = nn.Linear(self.ranks.shape[1], WIDTH), nn.Linear(len(self.table), WIDTH)
        self.color_in, self.hand_in = nn.Linear(3, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.card_out, self.color_out, self.critic = (nn.Linear(WIDTH, 1) for _ in range(3))
        self.table_out = nn.Linear(WIDTH, len(actions) - len(cards) - len(COLORS))

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        def inputs(columns: Tensor) -> Tensor:
            return columns.clamp(max=12).float().sqrt()

        # Only the cards in the hands are looked at, since those are few.
        row, card = observation[:, self.hand].nonzero(as_tuple=True)
        cards = self.rank_in(inputs(observation[row[:, None], self.ranks[self.rank_of[card]]])).relu()
        hand = torch.zeros(len(mask), WIDTH).index_add(0, row, cards)
        table = (self.table_in(inputs(observation[:, self.table])) + self.hand_in(hand / 4)).relu()
        held = torch.zeros(len(mask), 5).index_add(1, self.color_of, observation[:, self.hand].float())
        colors = self.color_in(inputs(torch.cat([held[:, :4, None], observation[:, self.colors]], 2)))
        colors = torch.cat([colors, torch.zeros(len(mask), 1, WIDTH)], 1) + table[:, None]
        rated = self.card_out((cards + colors[row, self.color_of[card]]).relu())[:, 0]
        of_cards = torch.zeros(len(mask), len(self.hand)).index_put((row, card), rated)
        logits = torch.cat([of_cards, self.color_out(colors[:, :4].relu())[..., 0], self.table_out(table)], 1)
        return logits.masked_fill(~mask, -1e4).log_softmax(1), self.critic(table)[:, 0].sigmoid()


class Rollout(NamedTuple):
    observation: Tensor
    mask: Tensor
    action: Tensor
    log_chance: Tensor
    advantage: Tensor
    target: Tensor


def collect(env: unolab.Env, step: unolab.Step, agent: Agent) -> tuple[Rollout, unolab.Step]:
    rows, values, rewards, goes_on = [], [], [], []
    for turn in range(HORIZON + 1):
        observation, mask = torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)
        log_chances, value = agent(observation, mask)
        values.append(value)
        if turn < HORIZON:
            action = (log_chances.exp() / -torch.rand_like(log_chances).clamp(min=1e-9).log()).argmax(1)
            step = env.step(action.numpy())
            rows.append((observation, mask, action, log_chances.gather(1, action[:, None])[:, 0]))
            rewards.append(torch.from_numpy(step.reward))
            goes_on.append(torch.from_numpy(~(step.terminated | step.truncated)))
    advantages = [torch.zeros(GAMES)] * (HORIZON + 1)
    for turn in reversed(range(HORIZON)):
        future = goes_on[turn] * (values[turn + 1] + LAMBDA * advantages[turn + 1])
        advantages[turn] = rewards[turn] + future - values[turn]
    advantage, columns = torch.cat(advantages[:-1]), [torch.cat(column) for column in zip(*rows, strict=True)]
    return Rollout._make([*columns, advantage, advantage + torch.cat(values[:-1])]), step


def learn(agent: Agent, optimizer: torch.optim.Optimizer, rollout: Rollout) -> None:
    # Steps are so cheap that each is used only once.
    for rows in torch.randperm(len(rollout.action)).split(MINIBATCH):
        batch = Rollout._make(column[rows] for column in rollout)
        log_chances, value = agent(batch.observation, batch.mask)
        ratio = (log_chances.gather(1, batch.action[:, None])[:, 0] - batch.log_chance).exp()
        advantage = (batch.advantage - batch.advantage.mean()) / batch.advantage.std()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
        entropy = -(log_chances.exp() * log_chances).sum(1).mean()
        optimizer.zero_grad()
        (2 * (value - batch.target).square().mean() - gain - ENTROPY * entropy).backward()
        optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=["classic"])
    parser.add_argument(
        "--variants", type=int, default=0, help="train on so many variants of classic instead"
    )
    parser.add_argument("--test-rules")
    parser.add_argument("--minutes", type=float, default=10, help="how long to run, measuring included")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_num_threads(options.threads)
    *rules, unseen = [variant(seed) for seed in range(options.variants + 1)]
    rules, test_rules = rules or options.rules, options.test_rules or (unseen if rules else options.rules[0])
    encoding = 1 if rules == [test_rules] else 2
    env = unolab.Env(rules, 2, GAMES, opponents=["greedy"], threads=options.threads, encoding=encoding)
    agent = (Agent if encoding == 1 else GeneralAgent)(env.features, env.actions)
    evaluate = partial(
        unolab.evaluate, rules=test_rules, games=50_000, threads=options.threads, encoding=encoding
    )
    optimizer = torch.optim.Adam(agent.parameters())
    step, steps, started = env.reset(), 0, time.monotonic()
    for report in range(1, REPORTS + 1):
        while (progress := (time.monotonic() - started) / (60 * options.minutes)) < report / REPORTS:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - progress)
            with torch.no_grad():
                rollout, step = collect(env, step, agent)
            learn(agent, optimizer, rollout)
            steps += GAMES * HORIZON
        seconds = time.monotonic() - started
        score = evaluate(agent.favorite, opponents="greedy")
        print(f"{seconds:4.0f} s, {steps / 1e6:5.1f} million steps: wins {score}", flush=True)
    if encoding == 2:
        is_seen = np.array([not name.startswith("rules.") for name in env.features])
        blind = evaluate(lambda obs, mask: agent.favorite(obs * is_seen, mask), opponents="random")
        print(f"Under {test_rules}, against random: {evaluate(agent.favorite, opponents='random')}")
        print(f"The same with the rules' features zeroed: {blind}")


if __name__ == "__main__":
    main()
