"""The last step before the screen, where a palette and ASCII mode apply to every widget alike."""

from functools import lru_cache

from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.color import Color as Background
from textual.filter import LineFilter

from brg_tui.look.palette import Palette

# The 256 colors have few dark hues, so what a dialog dims would turn teal. It is shown in gray.
_DIM = 120

_STAND_INS = {
    "^": "↑⇑▲",
    "v": "↓⇓▼",
    ">": "⇒→›»▶",
    "<": "⇐←‹«",
    "'": "↗⇗",
    ".": "⇘↘·…",
    ",": "↙⇙",
    "`": "↖⇖",
    "T": "↟",
    "~": "±",
    **dict(zip("OSPB$HRF", "◇⌂≡¤§Π∆≈", strict=True)),
    "*": "•★",
    "o": "∘○",
    "x": "×",
    ":": "░",
    "#": "■█▉▊▋┏┓┗┛┃",
    "+": "✓╭╮╰╯┌┐└┘├┤┬┴┼",
    "-": "─—",
    "=": "━",
    "|": "│▏▕▎▌",
    " ": "°▀▄▁▂▃▅▆▇▔",
}
_ASCII = {ord(glyph): plain for plain, glyphs in _STAND_INS.items() for glyph in glyphs}


class AsciiOnly(LineFilter):
    """Replaces the client's own symbols. Names and chat in other scripts stay as typed."""

    def apply(self, segments: list[Segment], background: Background) -> list[Segment]:
        return [Segment(text.translate(_ASCII), style) for text, style, _ in segments]


class Recolor(LineFilter):
    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette = palette

    def apply(self, segments: list[Segment], background: Background) -> list[Segment]:
        palette = self._palette
        return [Segment(text, style and _restyle(style, palette)) for text, style, _ in segments]


@lru_cache(maxsize=2048)
def _restyle(style: Style, palette: Palette) -> Style:
    if palette.depth is None:
        return style.without_color + Style(meta=style.meta)

    def swap(color: Color | None) -> Color | None:
        if color is None or color.triplet is None:
            return color
        if own := palette.text.get(color.triplet.hex):
            return Color.parse(own)
        shown = color.downgrade(palette.depth or ColorSystem.STANDARD)
        is_dimmed = shown.get_truecolor() != color.triplet and max(color.triplet) < _DIM
        if is_dimmed and palette.depth is ColorSystem.EIGHT_BIT:
            gray = sum(color.triplet) / 3
            return Color.from_rgb(gray, gray, gray).downgrade(palette.depth)
        return shown

    return style + Style.from_color(swap(style.color), swap(style.bgcolor))
