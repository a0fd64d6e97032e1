"""Draws the table from a seat's observation, which holds no hidden card."""

import math
import textwrap
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
Color: TypeAlias = tuple[int, int, int]

WIDTH, HEIGHT, MARGIN = 640, 480, 8
_FELT, _SHADE, _DARK, _WHITE, _GOLD = (
    (24, 72, 60),
    (16, 52, 44),
    (28, 28, 32),
    (245, 245, 240),
    (255, 214, 90),
)
_COLORS = {"red": (204, 48, 44), "yellow": (196, 148, 0), "green": (48, 150, 72), "blue": (40, 100, 200)}
#: Glyphs of 3 x 5 pixels, with an octal digit for each row.
_GLYPHS = """75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 25755 65656 34443 65556
74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644 25573 65655
34216 72222 55557 55552 55775 55255 55222 71247 02720 00700 12421 42124 61202 00000"""
_FONT = dict(zip("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+-<>? ", _GLYPHS.split(), strict=True))


def draw(
    features: list[str], observation: Pixels, mask: NDArray[np.bool_], seat: int, payoff: float | None
) -> Pixels:
    """The seats above, the piles in the middle and the hand below. `payoff` is None until the end."""
    value = dict(zip(features, observation.tolist(), strict=True))

    def block(stem: str) -> dict[str, int]:
        return {name[len(stem) :]: count for name, count in value.items() if name.startswith(stem)}

    def marked(stem: str) -> str:
        return next((name for name, is_set in block(stem).items() if is_set), "")

    image = np.full((HEIGHT, WIDTH, 3), _FELT, np.uint8)
    players = sum(f"seat-{distance}.cards" in value for distance in range(len(value)))
    for number, panel in enumerate(_grid(image[MARGIN:152], players, 5, 124)):
        _draw_seat(panel, block(f"seat-{(number - seat) % players}."), number, number == seat)

    _draw_card(image[164:276, 232:312], "UNO" if value["table.draw_pile"] else "", _DARK, _WHITE)
    _draw_card(image[164:276, 328:408], marked("top."), _COLORS.get(marked("color."), _DARK), _WHITE)
    _write(image[164:276, :224], "<<<" if value["table.reversed"] else ">>>", _WHITE, 6)
    if kind := marked("attack."):
        _write(image[164:276, 416:], f"{kind} {value['attack.size'] or ''}", _GOLD, 4)
    ending = "you have won" if payoff else "the game is over"
    _write(image[282:310], marked("asks.") if payoff is None else ending, _GOLD, 4)

    # The first actions are the cards, in the order of these columns.
    hand = [
        (card, copies, mask[number]) for number, (card, copies) in enumerate(block("hand.").items()) if copies
    ]
    places = _grid(image[316:-MARGIN], len(hand), max(10, math.ceil(len(hand) / 3)), 72)
    for place, (card, copies, is_legal) in zip(places, hand, strict=True):
        color = next((rgb for name, rgb in _COLORS.items() if card.startswith(f"{name[0]}-")), None)
        edge = _GOLD if is_legal else _SHADE
        _draw_card(
            place[:96], card[2:] if color else card, color or _DARK, edge, f"x{copies}" if copies > 1 else ""
        )
    return image


def _grid(area: Pixels, count: int, most_columns: int, widest: int) -> list[Pixels]:
    """Cuts `count` cells out of the middle of an area, row by row."""
    columns = max(1, min(count, most_columns))
    width = min(widest, (WIDTH - 2 * MARGIN) // columns)
    height, left = len(area) // max(1, math.ceil(count / columns)), (WIDTH - columns * width) // 2
    corners = ((cell // columns * height, left + cell % columns * width) for cell in range(count))
    return [area[y + 2 : y + height - 2, x + 2 : x + width - 2] for y, x in corners]


def _draw_seat(panel: Pixels, seat: dict[str, int], number: int, is_own: bool) -> None:
    panel = panel[:68]
    panel[:], panel[2:-2, 2:-2] = _GOLD if seat["turn"] else _SHADE, _SHADE
    role = "you" if is_own else "ally" if seat["my_team"] else ""
    _write(panel[4:22], f"seat {number} {role}", _WHITE, 2)
    if seat["out"] or not seat["present"]:
        _write(panel[24:], "out" if seat["out"] else "away", _WHITE, 4)
        return
    for card in range(min(seat["cards"], 12)):
        _draw_card(panel[28:60, 8 + 4 * card :][:, :22], "", _DARK, _WHITE, rim=1)
    _write(panel[28:60, 76:-2], str(seat["cards"]), _WHITE, 4)


def _draw_card(area: Pixels, rank: str, color: Color, edge: Color, note: str = "", rim: int = 3) -> None:
    area[:], area[rim:-rim, rim:-rim] = edge, color
    bottom = len(area) - rim - (14 if note else 0)
    _write(area[rim:bottom, rim:-rim], rank, _WHITE, 6)
    _write(area[bottom:-rim], note, _WHITE, 2)


def _write(area: Pixels, text: str, color: Color, largest: int) -> None:
    """Centers the text, as large as it fits without breaking a word."""
    if not text:
        return
    text, (height, width, _) = text.upper().replace("_", " "), area.shape
    for scale in range(largest, 0, -1):
        room = max(1, width // (4 * scale))
        lines = textwrap.wrap(text, room)
        if all(len(word) <= room for word in text.split()) and 6 * scale * len(lines) <= height:
            break
    lines = lines[: height // (6 * scale)]
    for row, line in enumerate(lines):
        glyphs = np.array([[int(digit) for digit in _FONT.get(letter, _FONT["?"])] for letter in line])
        dots = (glyphs.T[:, :, None] & [4, 2, 1, 0]).reshape(5, -1) > 0
        dots = dots[:, :-1].repeat(scale, axis=0).repeat(scale, axis=1)
        top, left = (height - (6 * (len(lines) - 2 * row) - 1) * scale) // 2, (width - dots.shape[1]) // 2
        area[top : top + len(dots), left : left + dots.shape[1]][dots] = color
