"""All that a match asks of whoever plays a seat. `bot.Bot` is the usual way to be that."""

from collections.abc import Callable
from typing import Protocol

from brg_auto.outside.user_bot import UserBot
from brg_engine.types.orders import HOLD, Orders
from brg_engine.types.views import Briefing, View


class Decider(Protocol):
    def decide(self, view: View) -> Orders:
        """Called once in each phase for as long as the seat has a unit."""


BotMaker = Callable[[Briefing], Decider]


class Idle:
    """Holds its position and its fire."""

    def __init__(self, briefing: Briefing) -> None:
        pass

    def decide(self, view: View) -> Orders:
        return HOLD


def tell_result(bot: Decider | None, view: View) -> None:
    if callable(hook := getattr(bot, "on_result", None)):
        hook(view)


def dismiss(bot: Decider | None) -> None:
    """Its match is over. A user's bot has a process to give up."""
    if isinstance(bot, UserBot):
        bot.close()
