"""Generate 1280x720 sheets of numbers, amounts and codes for measuring OCR.

    make_numbers.py OUT_DIR [--seed N] [--count N]

Each sheet has 50 cells, and each cell its own font, size and theme. Even sheets are
drawn here, as numbers_NN.png with numbers_NN.json like those of make_screens.py.
Odd ones are numbers_NN.html, for a browser to draw with its own rasteriser.
"""

import argparse
import json
import random
import string
from dataclasses import dataclass
from pathlib import Path

from make_screens import ANTIALIASING, FONT_DIR, FONTS, Label, Window, load_font
from PIL import Image, ImageColor

WIDTH, HEIGHT = 1280, 720
CELLS, COLUMNS, CELL_WIDTH, CELL_HEIGHT = 50, 4, 320, 55
MARGIN = 16
SCALES = [1, 1, 1, 1.25, 1.5, 2]
# The text's colour, and the background's from top to bottom.
THEMES = [
    ("#000000", ["#ffffff", "#ffffff"]),
    ("#1a1a1a", ["#f0f0f0", "#f0f0f0"]),
    ("#dcdcdc", ["#1e1e1e", "#1e1e1e"]),
    ("#767676", ["#f3f3f3", "#f3f3f3"]),
    ("#ffffff", ["#0067c0", "#0067c0"]),
    ("#333333", ["#dde8f3", "#dde8f3", "#ffffff", "#dde8f3", "#b8cfe5", "#b8cfe5"]),
    ("#ffffff", ["#5a9be0", "#123c78"]),
]


@dataclass
class Cell:
    left: int
    top: int
    text: str
    font: str
    px: int
    color: str
    background: list[str]


def digits(rng: random.Random, low: int, high: int) -> str:
    return "".join(rng.choices(string.digits, k=rng.randint(low, high)))


def number(rng: random.Random) -> str:
    run = rng.choice("1110" + string.digits) * rng.randint(3, 13)
    return rng.choice(
        [
            str(rng.randint(0, 999)),
            digits(rng, 4, 16),
            digits(rng, 0, 2) + run + digits(rng, 0, 2),
            f".{digits(rng, 1, 3)}",
            f"{rng.uniform(-999, 999):.{rng.randint(1, 4)}f}",
            f"{rng.uniform(0, 100):.1f}%",
            f"{rng.randint(1990, 2040)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            f"{rng.randint(0, 23)}:{rng.randint(0, 59):02}",
            ".".join(str(rng.randint(0, 255)) for _ in range(4)),
        ]
    )


def amount(rng: random.Random) -> str:
    english = f"{10 ** rng.uniform(-1, 7):,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    return rng.choice(
        [f"${english}", f"-${english}", f"£{english}", f"({english})", english, f"{german} €"]
    )


def code(rng: random.Random) -> str:
    def group(alphabet: str, length: int) -> str:
        return "".join(rng.choices(alphabet, k=length))

    capitals = string.ascii_uppercase + string.digits * 2
    return rng.choice(
        [
            f"{group(string.ascii_uppercase, 3)}-{digits(rng, 4, 6)}",
            "-".join(group(capitals, 4) for _ in range(3)),
            f"{group(string.ascii_uppercase, 2)}-{group('0O1lI5S8B7', 4)}-{group(capitals, 4)}",
            group(capitals, 8),
            group("0123456789abcdef", 10),
            group(string.ascii_letters + string.digits * 3, 10),
        ]
    )


def make_cell(rng: random.Random, index: int) -> Cell:
    text = rng.choice([number, number, amount, code])(rng)
    font = rng.choice([name for name in FONTS if name != "cjk"])
    px = round(rng.randint(11, 16) * rng.choice(SCALES))
    while load_font(font, px).getlength(text) > CELL_WIDTH - 3 * MARGIN:
        px -= 1
    row, column = divmod(index, COLUMNS)
    return Cell(column * CELL_WIDTH, row * CELL_HEIGHT, text, font, px, *rng.choice(THEMES))


def draw(cells: list[Cell], rng: random.Random, stem: Path) -> None:
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    labels: list[Label] = []
    pen = Window(image, labels, rng, (0, 0, WIDTH, HEIGHT), "light")
    for cell in cells:
        stops = b"".join(bytes(ImageColor.getrgb(stop)) for stop in cell.background)
        background = Image.frombytes("RGB", (1, len(cell.background)), stops)
        size = (CELL_WIDTH, CELL_HEIGHT)
        image.paste(background.resize(size, Image.Resampling.BILINEAR), (cell.left, cell.top))
        pen.px, pen.aa = cell.px, rng.choice(ANTIALIASING)
        x, y = cell.left + MARGIN, cell.top + CELL_HEIGHT // 2
        pen.text(x, y, cell.text, "number", cell.font, cell.color)
    image.save(stem.with_suffix(".png"))
    stem.with_suffix(".json").write_text(json.dumps({"labels": labels}), "utf-8")


def write_page(cells: list[Cell], stem: Path) -> None:
    faces = [
        f"@font-face {{ font-family: f-{name}; src: url('file://{FONT_DIR / file}') }}"
        for name, file in FONTS.items()
    ]
    boxes = [
        f'<div style="position: absolute; left: {cell.left}px; top: {cell.top}px; '
        f"width: {CELL_WIDTH}px; text-indent: {MARGIN}px; color: {cell.color}; "
        f"font: {cell.px}px/{CELL_HEIGHT}px f-{cell.font}; "
        f'background: linear-gradient({", ".join(cell.background)})">{cell.text}</div>'
        for cell in cells
    ]
    page = ['<!doctype html><meta charset="utf-8"><style>', *faces, "</style>", *boxes]
    stem.with_suffix(".html").write_text("\n".join(page), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for index in range(args.count):
        rng = random.Random(f"{args.seed}/{index}")
        cells = [make_cell(rng, cell) for cell in range(CELLS)]
        stem = args.out / f"numbers_{index:02}"
        if index % 2 == 0:
            draw(cells, rng, stem)
        else:
            write_page(cells, stem)


if __name__ == "__main__":
    main()
