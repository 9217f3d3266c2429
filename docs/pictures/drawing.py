"""Draws a screen's rows as a terminal would, and saves them as a picture or a recording."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont
from rich.style import Style
from textual.strip import Strip

_WIDTH, _HEIGHT, _BASELINE = 10, 20, 15  # of a character, in pixels
_FONT_SIZE = 16.6  # at which DejaVu Sans Mono is that wide
_LINE_SIZE = 17.4  # at which its box-drawing characters meet
_LINES = range(0x2500, 0x25A0)
_COLORS = 96  # more would make the recording larger, and no clearer
_PAPER, _INK = (18, 22, 28), (220, 220, 220)


def draw(rows: Sequence[Strip]) -> Image.Image:
    image = Image.new("RGB", (_WIDTH * rows[0].cell_length, _HEIGHT * len(rows)))
    for y, row in enumerate(rows):
        cells = ((char, part.style or Style()) for part in row for char in part.text)
        for x, (char, style) in enumerate(cells):
            image.paste(_cell(char, style), (_WIDTH * x, _HEIGHT * y))
    return image


def save_picture(image: Image.Image, path: Path) -> None:
    _reduced(image).save(path, optimize=True)


def save_recording(frames: Sequence[tuple[Image.Image, float]], path: Path) -> None:
    """Each frame comes with its seconds. They share a palette, so only their changes are stored."""
    width, height = frames[0][0].size
    reel = Image.new("RGB", (width, height * len(frames)))
    for number, (frame, _) in enumerate(frames):
        reel.paste(frame, (0, height * number))
    reel = _reduced(reel)
    first, *rest = (reel.crop((0, y, width, y + height)) for y in range(0, reel.height, height))
    lengths = [round(1000 * seconds) for _, seconds in frames]
    first.save(path, save_all=True, append_images=rest, duration=lengths, loop=0, optimize=True)


def _reduced(image: Image.Image) -> Image.Image:
    return image.quantize(_COLORS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


@cache
def _cell(char: str, style: Style) -> Image.Image:
    ink = style.color.get_truecolor() if style.color else _INK
    paper = style.bgcolor.get_truecolor(foreground=False) if style.bgcolor else _PAPER
    ink, paper = (paper, ink) if style.reverse else (ink, paper)
    cell = Image.new("RGB", (_WIDTH, _HEIGHT), tuple(paper))
    font = _font(bool(style.bold), _LINE_SIZE if ord(char) in _LINES else _FONT_SIZE)
    ImageDraw.Draw(cell).text((0, _BASELINE), char, tuple(ink), font, anchor="ls")
    return cell


@cache
def _font(bold: bool, size: float) -> ImageFont.FreeTypeFont:
    """Matplotlib ships this font, so the pictures do not depend on those of the machine."""
    name = "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", name), size)
