"""A whole map with no fog, stretched or shrunk to fill the room that it has."""

from collections.abc import Mapping

from textual.strip import Strip
from textual.widget import Widget

from brg_engine.geometry import Cell
from brg_engine.rulebook.ground import Ground
from brg_tui.app import game_of
from brg_tui.look.palette import Ink
from brg_tui.map.looks import Look, Row, look_of, marked
from brg_tui.map.picture import Mark, Picture
from brg_tui.map.rows import to_strip

_LARGEST = 2  # columns to a cell, as in a battle
_FEWEST_LINES = 4


class MapPicture(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._ground: Ground | None = None
        self._labels: dict[Cell, Mark] = {}
        self._rows: list[Row] = []

    def show(
        self, ground: Ground | None, own: int | None = None, others: Mapping[int, str] = {}
    ) -> None:
        """The starts are labeled: that of the player's `own` team, and those of `others`."""
        sides = {team: Mark(label, Ink.ENEMY) for team, label in others.items()}
        if own:
            sides[own] = Mark("You", Ink.FRIEND)
        starts = ground.map.starts if ground else ()
        labels = {(start.x, start.y): sides[start.team] for start in starts if start.team in sides}
        if ground is not self._ground or labels != self._labels:
            self._ground, self._labels = ground, labels
            self.on_resize()

    def on_resize(self) -> None:
        has_room = self.size.width and self.size.height >= _FEWEST_LINES
        self._rows = self._lay_out(self._ground) if self._ground and has_room else []
        self.refresh()

    def render_line(self, y: int) -> Strip:
        y -= (self.size.height - len(self._rows)) // 2
        row = self._rows[y] if 0 <= y < len(self._rows) else ()
        margin = Look(" " * ((self.size.width - len(row)) // 2), None, None)
        strip = to_strip((margin, *row), self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _lay_out(self, ground: Ground) -> list[Row]:
        """A character is two dots, one above the other, where the terminal has the colors."""
        app, bare = game_of(self), Picture(ground, None, None)
        zoom = min(self.size.width / ground.width, 2 * self.size.height / ground.height, _LARGEST)
        columns, lines = max(1, int(ground.width * zoom)), max(1, int(ground.height * zoom / 2))
        looks: dict[Cell, Look] = {}

        def dot(x: int, y: int) -> Look:
            cell = (
                int((x + 0.5) * ground.width / columns),
                int((y + 0.5) * ground.height / lines / 2),
            )
            if cell not in looks:
                looks[cell] = look_of(bare, app.palette, cell, lit=True)
            return looks[cell]

        def character(top: Look, bottom: Look) -> Look:
            if (
                top.paper
                and bottom.paper
                and top.paper != bottom.paper
                and not app.preferences.ascii
            ):
                return Look("▀", top.paper, bottom.paper)
            return top._replace(text=" " if top.paper and top.text[0] == "·" else top.text[0])

        rows = [
            [character(dot(x, 2 * y), dot(x, 2 * y + 1)) for x in range(columns)]
            for y in range(lines)
        ]
        for (x, y), label in self._labels.items():
            row = rows[y * lines // ground.height]
            left = max(0, min(columns - len(label.text), x * columns // ground.width - 1))
            for column, letter in enumerate(label.text[:columns], left):
                row[column] = marked(row[column], label, app.palette)._replace(text=letter)
        return [tuple(row) for row in rows]
