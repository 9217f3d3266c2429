"""What a server tells its operator."""

from msgspec import Struct


class Notice(Struct, frozen=True, tag_field="event"):
    pass


class Listening(Notice, frozen=True, tag="listening"):
    port: int
    server: str


class Started(Notice, frozen=True, tag="started"):
    match: str
    names: tuple[str, ...]


class Resumed(Notice, frozen=True, tag="resumed"):
    match: str
    turn: int


class Turned(Notice, frozen=True, tag="turn"):
    match: str
    turn: int


class Finished(Notice, frozen=True, tag="result"):
    match: str
    winner: int | None
    turns: int
    replay: str | None  # None if it could not be saved


class Unfinished(Notice, frozen=True, tag="unfinished"):
    match: str
    turns: int
    replay: str | None
    resumes: bool  # at the next start; if not, it was abandoned


class SetAside(Notice, frozen=True, tag="set_aside"):
    """A match that the server cannot go on with, or cannot file. It stays in the journal."""

    match: str


class Trouble(Notice, frozen=True, tag="error"):
    message: str
    match: str | None = None  # one that has failed, and stays in the journal
