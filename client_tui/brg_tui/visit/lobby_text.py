"""What the lobby says: what its match is waiting for, and who is there."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rich.text import Text

from brg_maps.misfits import OVER_BUDGET
from brg_protocol.messages import MatchInfo, Player, Presence, Roster
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, STRONG, WARN
from brg_tui.model.lobby import aero_limit, unready
from brg_tui.model.skirmish import about_rules
from brg_tui.panels.panel import clickable

_NAMED = 3  # people in one line; the rest are counted


def headline(roster: Roster, me: Player, invitation: str) -> Text:
    title = Text.assemble(
        (roster.options.map, STRONG),
        ": ",
        _state(roster, me),
        (f" · match {roster.match}", FAINT),
    )
    if invitation:
        title.append("\nFriends choose Join, or type: ", FAINT)
        title.append(invitation, WARN)
    if roster.offer:
        title.append("\n").append(_offer(roster.offer))
    return title


def people(roster: Roster) -> Iterator[Text]:
    for team in sorted({player.team or 0 for player in roster.players}):
        yield Text(f"Team {team}", f"bold {FRIEND}")
        yield from (_person(player, roster) for player in roster.players if player.team == team)
    if roster.spectators:
        yield Text("Watching", f"bold {FRIEND}")
        yield from (_person(spectator, roster) for spectator in roster.spectators)
    if roster.expected:
        yield Text("Still at the last result", f"bold {FRIEND}")
        yield from (Text(f"  {name}", FAINT) for name in roster.expected)
    if roster.rules:
        rules = replace(roster.rules, aero_limit=aero_limit(roster))
        yield Text(f"\n{about_rules(rules, roster.options.mode)}", FAINT)


def few(names: Sequence[str]) -> str:
    if len(names) > _NAMED:
        names = [*names[: _NAMED - 1], f"{len(names) - _NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _state(roster: Roster, me: Player) -> Text:
    missing = roster.options.seats - len(roster.players)
    if me.presence is Presence.ASKING:
        state = f"waiting for team {me.team} to let you watch"
    elif me.problem:
        state = f"you cannot start ({_flaw(me)})"
    elif blocked := next((player for player in roster.players if player.problem), None):
        state = f"waiting for {blocked.name} ({_flaw(blocked)})"
    elif roster.when_ready and me in roster.players and not me.ready:
        return clickable(Text("press r when you are ready", f"bold {WARN}"), "ready")
    elif roster.when_ready and unready(roster) and not (roster.automatic and missing):
        state = f"waiting for {few(unready(roster))} to be ready"
    elif roster.expected:
        state = f"waiting for {few(roster.expected)}"
    elif roster.automatic:
        state = f"waiting for {missing} more"
    else:
        state = "start when ready" if roster.creator == me.id else "waiting for its creator"
    return Text(state)


def _offer(match: MatchInfo) -> Text:
    line = Text.assemble(
        ("t", f"bold {WARN}"),
        (" takes a bot's seat", STRONG),
        f" in the match on {match.map}, at turn {match.turn}: {few(match.players)}",
    )
    return clickable(line, "take_over")


def _person(player: Player, roster: Roster) -> Text:
    notes = {"you": player.id == roster.you, "creator": player.id == roster.creator}
    others = roster.options.units - 1
    words = [
        *([player.design + f" +{others}" * bool(others)] if player.design else []),
        *(n for n, holds in notes.items() if holds),
    ]
    tick = "✓ " if player.ready and player in roster.players else "  "
    line = Text.assemble((tick, GOOD), player.name, (f"  {', '.join(words)}", FAINT))
    return line.append(f"\n    {_flaw(player)}", BAD) if player.problem else line


def _flaw(player: Player) -> str:
    """A server of release 0.1.0 names none, and knows of only one."""
    return player.flaw or OVER_BUDGET
