"""The map and the minimap. They repaint only the rows that changed."""

from dataclasses import dataclass, replace

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from brg_engine.geometry import Cell, cell_of
from brg_tui.app import game_of
from brg_tui.map.camera import Camera
from brg_tui.map.looks import Row
from brg_tui.map.picture import Picture
from brg_tui.map.rows import lay_out, to_strip

_ROOM_TO_MOVE = 5  # cells kept in view around the selected unit
_FARTHEST = 3  # cells to half a character, when following an Aero
_ROOMY = (32, 20)  # the cells that the closer zoom must show to be chosen by itself


class _Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self._rows: list[Row] = []
        self._strips: dict[int, Strip] = {}

    def show(self, picture: Picture) -> None:
        self.picture = picture
        rows, app = [], game_of(self)
        if self.size.area:
            picture, camera = self.frame(picture)
            rows = lay_out(picture, app.palette, camera, blocks=not app.preferences.ascii)
        for y, row in enumerate(rows):
            if y >= len(self._rows) or row != self._rows[y]:
                self._strips.pop(y, None)
                self.refresh(Region(0, y, self.size.width, 1))
        self._rows = rows

    def frame(self, picture: Picture) -> tuple[Picture, Camera]:
        """What to draw of the picture, and from where."""
        raise NotImplementedError

    def on_resize(self) -> None:
        self._rows, self._strips = [], {}
        if self.picture:
            self.show(self.picture)

    def render_line(self, y: int) -> Strip:
        if y >= len(self._rows):
            return Strip.blank(self.size.width, self.rich_style)
        if y not in self._strips:
            strip = to_strip(self._rows[y], self.rich_style)
            self._strips[y] = strip.adjust_cell_length(self.size.width, self.rich_style)
        return self._strips[y]


class MapView(_Canvas):
    @dataclass
    class Hovered(Message):
        cell: Cell | None

    @dataclass
    class Clicked(Message):
        cell: Cell
        other_button: bool

    @dataclass
    class Wheeled(Message):
        step: int

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera(0, 0, overview=False)
        self.overview: bool | None = False  # None is close up whenever the subjects fit
        self.closer: bool | None = False  # None is whenever the screen is large, and they fit
        self._framed: object = None
        self._hovered: Cell | None = None

    def frame(self, picture: Picture) -> tuple[Picture, Camera]:
        """The camera moves when its subjects do, and otherwise only to follow the cursor."""
        subjects = [cell_of(point) for point in picture.subjects]
        close = Camera(*self.size, overview=False)
        overview = not close.fits(subjects) if self.overview is None else self.overview
        camera, scale = self.camera, 1
        if picture.eye_run and overview:
            fitting = (s for s in range(1, _FARTHEST) if Camera(*self.size, True, s).fits(subjects))
            scale = next(fitting, _FARTHEST)
        wanted = Camera(
            *self.size, overview, scale, closer=not overview and self._is_closer(subjects)
        )
        if replace(camera, left=0, top=0) != wanted:
            camera = wanted.centered(subjects[0] if subjects else (0, 0))
            self._framed = None
        if subjects and subjects != self._framed:
            for cell in (*map(cell_of, reversed(picture.extras)), *subjects[1:]):
                camera = camera.including(cell)
            room = 0 if self.overview is None and len(subjects) > 1 else _ROOM_TO_MOVE
            camera = camera.including(subjects[0], room)
        self._framed = subjects
        if picture.cursor and not camera.shows(picture.cursor):
            camera = camera.including(picture.cursor)
        self.camera = camera.within(picture.ground, subjects)
        return picture, self.camera

    def _is_closer(self, subjects: list[Cell]) -> bool:
        camera = Camera(*self.size, overview=False, closer=True)
        if self.closer is None:
            is_roomy = camera.width >= _ROOMY[0] and camera.height >= _ROOMY[1]
            return is_roomy and camera.fits(subjects)
        return self.closer and (self.overview is False or camera.fits(subjects))

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        """Of the two cells in an overview character, the one with a unit wins."""
        picture = self.picture
        if picture is None:
            return None
        cells = self.camera.cells_at(event.x, event.y)
        units = [picture.true_cells[cell] for cell in cells if cell in picture.units]
        open_cells = [cell for cell in cells if picture.eye_run or picture.ground.holds(cell)]
        return next(iter(units + open_cells), None)

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.post_message(self.Hovered(cell))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self._cell_under(event))

    def on_leave(self) -> None:
        self._hover(None)

    def on_click(self, event: events.Click) -> None:
        if cell := self._cell_under(event):
            self.post_message(self.Clicked(cell, other_button=event.button > 1 or event.ctrl))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Wheeled(-1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled(1))


class Minimap(_Canvas):
    """The whole map, with every nth cell standing for its neighbors."""

    def frame(self, picture: Picture) -> tuple[Picture, Camera]:
        ground, (columns, rows) = picture.ground, self.size
        scale = max(-(-ground.width // columns), -(-ground.height // (2 * rows)))
        bare = Picture(ground, picture.eye, picture.closing, picture.eye_run)
        bare.units = {
            cell: mark._replace(text=mark.text[0])
            for cell, mark in (picture.beacons | picture.units).items()
        }
        return bare, Camera(columns, rows, True, scale).within(ground, [])
