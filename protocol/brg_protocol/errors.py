"""Faults of the network and of peers."""

from brg_engine.errors import InputError


class Malformed(Exception):
    """A peer sent something that is not a valid message."""


class Unknown(Malformed):
    """A kind of message that a later release may have added."""


class LinkError(Exception):
    """The broker or the server cannot be reached or used. The message is for the user."""


class Unwelcome(LinkError):
    """The broker answers, but refuses this login, or a connection without one."""


class Forbidden(LinkError):
    """The broker refuses a subscription."""


class Refusal(Exception):
    """The server's no: a `problem` for any reader, and perhaps a `remedy` for the command line."""

    def __init__(self, problem: str, remedy: str = "", code: str = "") -> None:
        super().__init__(f"{problem}; {remedy}" if remedy else problem)
        self.problem, self.remedy, self.code = problem, remedy, code


class InputRefused(Refusal, InputError):
    """A name, password, team or design will not do."""


class PlaceRefused(Refusal, LinkError):
    """The table is full or gone, or this client was removed from it."""
