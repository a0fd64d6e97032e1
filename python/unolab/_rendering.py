"""A seat's view as text, for the adapters."""

from ._arguments import wrong
from ._game import Game

MODES = ["ansi", "human", "rgb_array"]


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise wrong("render_mode", "'ansi', 'human', 'rgb_array' or None", mode)
    return mode


def render(game: Game, seat: int, mode: str | None) -> str | None:
    view = game.view(seat)
    attack = " ".join(f"{key} {value}" for key, value in (view["attack"] or {}).items())
    lines = [
        f"Turn {view['turns']}: {view['top']} on top, color {view['color'] or 'open'}"
        + (f", attack: {attack.removeprefix('kind ')}" if attack else ""),
        f"Cards by seat: {' '.join(map(str, view['hand_sizes']))}",
        f"Seat {seat} holds: {' '.join(view['hand'])}",
    ]
    if game.to_act == seat:
        lines.append(f"Legal: {' '.join(game.legal())}")
    elif outcome := game.outcome:
        lines.append(f"Seat {outcome.winner} has won" if outcome.end == "won" else f"End: {outcome.end}")
    return show("\n".join(lines) + "\n", mode)


def render_end(payoff: float, mode: str | None) -> str | None:
    return show("You have won\n" if payoff else "The game is over\n", mode)


def show(text: str, mode: str | None) -> str | None:
    if mode == "human":
        print(text)
    return text if mode == "ansi" else None
