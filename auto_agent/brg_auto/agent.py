"""Plays one seat of one match over the bus."""

from brg_auto.bot import Bot, BotMaker
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Result, View
from brg_protocol.messages import Fault, Refused, Start, Update
from brg_protocol.session import Session


async def play_seat(session: Session, make: BotMaker) -> Result:
    bot: Bot | None = None
    view: View | None = None
    async with session:
        while True:
            match await session.next():
                case Start(briefing=briefing):
                    bot = make(briefing)
                case Update(view=view):
                    if view.result:
                        return view.result
                    if bot and view.units:
                        session.submit(view, bot.decide(view))
                case Refused(fault=Fault.ILLEGAL | Fault.MALFORMED) if view:
                    session.submit(view, HOLD)  # as in a headless match, a bad order holds
