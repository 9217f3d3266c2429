"""Plays one seat of one match over the bus."""

import asyncio
import math

from brg_auto.decider import BotMaker, Decider, dismiss, tell_result
from brg_auto.outside.user_bot import UserBot
from brg_engine.types.orders import HOLD, Orders
from brg_engine.types.views import Result, View
from brg_protocol.client.session import Session, as_error
from brg_protocol.messages import Fault, Refused, Start, Update

_CLOCK_SHARE = 0.8  # of the time left in a phase, the most that a user's bot may take


async def play_seat(session: Session, make: BotMaker) -> Result:
    """Raises InputError or LinkError if the seat is refused or lost."""
    bot: Decider | None = None
    view: View | None = None
    async with session:
        try:
            while True:
                match news := await session.next():
                    case Start(briefing=briefing):
                        dismiss(bot)
                        bot = make(briefing)
                    case Update(view=view):
                        if view.result:
                            tell_result(bot, view)
                            return view.result
                        if bot and view.units:
                            session.submit(view, await _decide(bot, news))
                    case Refused(fault=Fault.ILLEGAL | Fault.MALFORMED) if view:
                        session.submit(view, HOLD)  # as in a headless match, a bad order holds
                    case _ if error := as_error(news):
                        raise error
        finally:
            dismiss(bot)


async def _decide(bot: Decider, update: Update) -> Orders:
    """A user's bot is waited for in a thread, so that heartbeats go on however long it takes."""
    if not isinstance(bot, UserBot):
        return bot.decide(update.view)
    left = update.status.milliseconds
    bot.most_seconds = math.inf if left is None else _CLOCK_SHARE * left / 1000
    return await asyncio.to_thread(bot.decide, update.view)
