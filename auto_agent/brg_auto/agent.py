"""Plays one seat of one match over the bus."""

from brg_auto.bot import Bot, BotMaker
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Result, View
from brg_protocol.client.session import Session, as_error
from brg_protocol.messages import Fault, Refused, Start, Update


async def play_seat(session: Session, make: BotMaker) -> Result:
    """Raises InputError or LinkError if the seat is refused or lost."""
    bot: Bot | None = None
    view: View | None = None
    async with session:
        while True:
            match news := await session.next():
                case Start(briefing=briefing):
                    bot = make(briefing)
                case Update(view=view):
                    if view.result:
                        return view.result
                    if bot and view.units:
                        session.submit(view, bot.decide(view))
                case Refused(fault=Fault.ILLEGAL | Fault.MALFORMED) if view:
                    session.submit(view, HOLD)  # as in a headless match, a bad order holds
                case _ if error := as_error(news):
                    raise error
