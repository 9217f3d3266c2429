"""What a server tells its operator."""

from brg_server.core.outputs import Notice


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


def in_words(notice: Notice) -> str | None:
    """The line for the log, if the notice is a step in a match's life."""
    match notice:
        case Started(match, names):
            return f"Match {match}: {', '.join(names)}"
        case Resumed(match, turn):
            return f"Match {match}: resumed at turn {turn}"
        case Finished(match, winner, turns, replay):
            outcome = "a draw" if winner is None else f"won by team {winner}"
            return f"Match {match}: {outcome} on turn {turns}: {replay}"
        case Unfinished(match, _, replay, resumes):
            fate = "saved for the next start" if resumes else "abandoned"
            return f"Match {match}: {fate}. Replay so far: {replay}"
    return None
