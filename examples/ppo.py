"""Trains a policy against `greedy` with PPO (Schulman et al., 2017), and measures it as it learns.

pip install . torch && python examples/ppo.py --minutes 10
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import unolab

GAMES, HORIZON, MINIBATCH = 1024, 32, 1024
WIDTH, LEARNING_RATE, CLIP, ENTROPY, LAMBDA = 48, 3e-3, 0.2, 0.005, 0.8
REPORTS = 10


def split_by_color(names: list[str]) -> tuple[Tensor, Tensor]:
    """The columns of each color, and the remaining ones."""
    ends = [name.split(".")[-1] for name in names]
    colored = [
        [column for column, end in enumerate(ends) if end == color or end.startswith(f"{color[0]}-")]
        for color in ("red", "yellow", "green", "blue")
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
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--minutes", type=float, default=10, help="how long to run, measuring included")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_num_threads(options.threads)
    env = unolab.Env(options.rules, players=2, num_envs=GAMES, opponents=["greedy"], threads=options.threads)
    agent = Agent(env.features, env.actions)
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
        score = unolab.evaluate(
            agent.favorite, options.rules, "greedy", games=50_000, threads=options.threads
        )
        print(f"{seconds:4.0f} s, {steps / 1e6:5.1f} million steps: wins {score}", flush=True)


if __name__ == "__main__":
    main()
