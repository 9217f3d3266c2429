"""Asks the server to admit an SSH visitor, who gets nothing of the game until it does."""

import asyncio
from collections.abc import Awaitable, Callable

from brg_engine.errors import InputError
from brg_protocol.client.session import Outage, as_error
from brg_protocol.errors import LinkError, Refusal
from brg_protocol.messages import Code, Listing, Sit
from brg_tui.model.games import Connecting

PASSWORD_TRIES, PASSWORD_SECONDS = 3, 120  # so that strangers cannot sit in the visitors' places


class Entrance:
    """Holds the server's password, for this visit only."""

    def __init__(self, join: Callable[[Sit, str], Connecting]) -> None:
        """`join` is given the visitor's choices and the password."""
        self._join = join
        self._password = ""

    def join(self, sit: Sit) -> Connecting:
        return self._join(sit, self._password)

    async def admit(self, ask: Callable[[str], Awaitable[str | None]]) -> Listing:
        """Gives the server's matches, or raises InputError or LinkError. `ask` gets a password."""
        try:
            async with asyncio.timeout(PASSWORD_SECONDS):
                return await self._try_passwords(ask)
        except TimeoutError:
            raise LinkError("the password was not given in time") from None

    async def _try_passwords(self, ask: Callable[[str], Awaitable[str | None]]) -> Listing:
        tries = 0
        while (listing := await self._knock()) is None:
            if tries == PASSWORD_TRIES:
                raise LinkError("the password is wrong; ask the server's host for it")
            question = "Wrong password. Try again" if tries else "This server needs a password"
            self._password, tries = await ask(question) or "", tries + 1
            if not self._password:
                raise LinkError("this server needs a password; ask its host for it")
        return listing

    async def _knock(self) -> Listing | None:
        """None means that the password is missing or wrong."""
        try:
            async with self.join(Sit()) as connection:
                while not isinstance(news := await connection.session.next(), Listing):
                    if isinstance(news, Outage):
                        raise LinkError(news.reason)
                    if error := as_error(news):
                        raise error
                return news
        except (InputError, LinkError) as error:
            if isinstance(error, Refusal) and error.code == Code.PASSWORD:
                return None
            raise
