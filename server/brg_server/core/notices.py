"""What a server tells its operator."""

from brg_engine.types.views import Stoppage
from brg_server.core.outputs import Notice


class Listening(Notice, frozen=True, tag="listening"):
    port: int
    server: str


class Joined(Notice, frozen=True, tag="joined"):
    match: str
    name: str
    key: str
    role: str  # player, bot or spectator


class Left(Notice, frozen=True, tag="left"):
    match: str
    name: str
    key: str
    how: str  # as in "has left"


class WrongPassword(Notice, frozen=True, tag="wrong_password"):
    name: str
    key: str
    admin: bool  # it was the admin's secret that was wrong, or missing


class AdminActed(Notice, frozen=True, tag="admin"):
    act: str
    subject: str
    ok: bool
    message: str


class Noted(Notice, frozen=True, tag="note"):
    """Anything else for the log, such as a pause."""

    message: str
    match: str | None = None


class Full(Notice, frozen=True, tag="full"):
    """Somebody has been turned away. It is said once for each limit."""

    max_seats: int
    embedded: bool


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
    stoppage: Stoppage | None = None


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
    """The line for the log, if the notice gets one."""
    match notice:
        case Joined(match, name, key, role):
            return f"Match {match}: {name} ({key}) has joined as a {role}"
        case Left(match, name, key, how):
            return f"Match {match}: {name} ({key}) {how}"
        case WrongPassword(name, key, admin):
            return f"{name} ({key}) {'was refused as admin' if admin else 'gave a wrong password'}"
        case AdminActed(act, subject, ok, message):
            return f"Admin: {f'{act} {subject}'.strip()}{'' if ok else ' failed'}: {message}"
        case Noted(message, match):
            return f"Match {match}: {message}" if match else message
        case Full(max_seats, embedded):
            advice = ". Mosquitto carries more than the embedded broker; see --broker" * embedded
            return (
                f"The server is full at --max-seats {max_seats}, and turns newcomers away{advice}"
            )
        case Started(match, names):
            return f"Match {match}: started with {', '.join(names)}"
        case Resumed(match, turn):
            return f"Match {match}: resumed at turn {turn}"
        case Finished(match, winner, turns, replay, stoppage):
            outcome = "a draw" if winner is None else f"won by team {winner}"
            if stoppage:
                outcome = "aborted" if stoppage is Stoppage.ABORT else f"{outcome}, by {stoppage},"
            return f"Match {match}: {outcome} on turn {turns}: {replay}"
        case Unfinished(match, _, replay, resumes):
            fate = "saved for the next start" if resumes else "abandoned"
            return f"Match {match}: {fate}. Replay so far: {replay}"
    return None
