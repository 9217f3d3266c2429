"""Battle Range, for bot authors. The names here are the whole public API; see docs/bots/."""

from battlerange.api import play_match
from battlerange.geometry import advance, bearing, distance, facing_struck
from brg_auto.auto import Auto
from brg_auto.bot import Bot
from brg_auto.commander.bot import Commander
from brg_auto.sim import Sim
from brg_auto.veteran.bot import Veteran
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE
from brg_engine.types.events import Burned, Destroyed, Fired, Moved, News, Resupplied
from brg_engine.types.orders import Fly, Forward, Jump, Order, Orders, Rally, Reverse, Shot, Turn
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Facing, Unit
from brg_engine.types.views import Briefing, Contact, Phase, Result, View

__version__ = "0.2.0"

__all__ = [
    "RANGE",
    "Auto",
    "Bot",
    "Briefing",
    "Burned",
    "Commander",
    "Contact",
    "Destroyed",
    "Facing",
    "Fired",
    "Fly",
    "Forward",
    "InputError",
    "Jump",
    "Moved",
    "News",
    "Order",
    "Orders",
    "Phase",
    "Rally",
    "Result",
    "Resupplied",
    "Reverse",
    "Shot",
    "Sim",
    "Tactic",
    "Turn",
    "Unit",
    "Veteran",
    "View",
    "advance",
    "bearing",
    "distance",
    "facing_struck",
    "play_match",
]
