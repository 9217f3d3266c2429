"""A table whose match has a result: it stays until everyone has that, and has finished talking."""

from brg_protocol.messages import CHUNK, MAX_REPLAY, Chunk, Fetch
from brg_server.core import roster
from brg_server.core.table import Member, Table

_LINGER = 60.0  # seconds for which a finished match waits for everyone to collect the result
_LAST_LINGER = 5.0  # the same, when the server is waiting to exit
_TALK = 3600.0  # seconds for which people may stay at the result


def begin(table: Table) -> None:
    if table.record.ballots or table.record.paused:
        table.record.ballots, table.record.paused = [], False
        roster.changed(table)
    table.play.quiet_since = table.now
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
    is_last = table.settings.once or table.shared.is_draining
    staying = [m for m in table.members if m.token and m.admitted and not m.left]
    is_everyone_done = all(
        table.sessions[member.id].has_result and (is_last or not member.is_person)
        for member in staying
    )
    has_company = any(
        member.is_person and table.now - table.sessions[member.id].heard < _LINGER
        for member in staying
    )
    patience = _LAST_LINGER if is_last else _TALK if has_company else _LINGER
    has_lingered = table.now - table.play.quiet_since > patience
    if table.play.replay is None or not (is_everyone_done or has_lingered):
        return True
    if has_company and not table.settings.once:
        table.announce("This table has closed, and so has its chat")
    return False
