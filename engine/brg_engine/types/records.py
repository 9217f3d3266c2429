"""What is kept of each phase: enough to show it without the engine, and to check it with one."""

from msgspec import Struct

from brg_engine.types.board import Board
from brg_engine.types.bounds import Id, Name, Positive, SeatNumber, Team
from brg_engine.types.events import Event
from brg_engine.types.orders import Orders
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, Drop, Field, Phase


class TeamSight(Struct, frozen=True):
    team: Team
    contacts: tuple[Contact, ...]
    team_target: Id | None
    events: tuple[Event, ...]
    board: Board | None = None


class Scene(Struct, frozen=True):
    """The whole battle at one moment. Its own events name units as `team.id`."""

    units: tuple[Unit, ...]
    events: tuple[Event, ...]
    field: Field | None
    teams: tuple[TeamSight, ...]
    hash: Name
    board: Board | None = None
    drop: Drop | None = None


class Frame(Struct, frozen=True):
    turn: Positive
    phase: Phase
    orders: dict[SeatNumber, Orders]
    after: Scene
