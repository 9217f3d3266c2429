"""A table whose match has a result: it stays until everyone has that, and the replay."""

from brg_protocol.messages import CHUNK, MAX_REPLAY, Chunk, Fetch
from brg_server.core.table import Member, Table

_LINGER = 60.0  # seconds for which a finished match waits for everyone to collect the result
_LAST_LINGER = 5.0  # the same, when the server is waiting to exit


def begin(table: Table) -> None:
    table.file_match()


def filed(table: Table, replay: bytes, *, saved: bool) -> bool:
    """Offers the replay to the players. False if the result was reported before a restart."""
    table.play.replay = replay
    if not saved:
        table.announce("The server could not file this match, and keeps it to try again")
    is_news, table.record.reported = not table.record.reported, True
    table.record.saved = saved
    table.save()
    return is_news


def send_chunk(table: Table, member: Member, fetch: Fetch) -> None:
    play = table.play
    if play.replay is not None:
        replay = play.replay if len(play.replay) <= MAX_REPLAY else b""
        play.quiet_since = table.now
        data = replay[fetch.offset : fetch.offset + CHUNK]
        table.tell(member, Chunk(table.id, table.record.name, fetch.offset, len(replay), data))


def tick(table: Table) -> bool:
    """One who dropped out may yet come for the result, and a person may stay to talk."""
    once = table.settings.once
    is_everyone_done = all(
        table.sessions[member.id].has_result and (once or not member.is_person)
        for member in table.members
        if member.token and member.admitted and not member.left
    )
    has_lingered = table.now - table.play.quiet_since > (_LAST_LINGER if once else _LINGER)
    return table.play.replay is None or not (is_everyone_done or has_lingered)
