"""Faults of the network and of peers."""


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
