"""What a player can call for in a match, and the words for votes and for a stopped match."""

from typing import NamedTuple

from brg_engine.types.views import Stoppage
from brg_protocol.commands import Control
from brg_protocol.messages import Player, Presence, Roster, Vote


class Wording(NamedTuple):
    label: str
    wish: str  # as in "Ann offers a draw"
    about: str
    question: str = ""  # for one that would end the match


WORDINGS = {
    Control.PAUSE: Wording(
        "Pause", "asks for a pause", "It needs the creator, or half of the players."
    ),
    Control.RESUME: Wording(
        "Resume", "asks to resume", "It needs the creator, or half of the players."
    ),
    Control.TIME: Wording(
        "Add time",
        "asks for more time",
        "One more clock in this phase. It needs the creator, or half of the players.",
    ),
    Control.DRAW: Wording(
        "Offer a draw", "offers a draw", "Every player must agree.", "Offer a draw?"
    ),
    Control.SURRENDER: Wording(
        "Surrender",
        "wants to surrender",
        "Your team loses. It needs more than half of the people on your team.",
        "Surrender, and lose this match?",
    ),
    Control.ABORT: Wording(
        "Abort",
        "wants to abort the match",
        "The match counts for nothing. It needs every player or, on turn 1, the creator.",
        "Abort this match, so that it does not count?",
    ),
}


def controls_for(roster: Roster, *, solo: bool) -> list[Control]:
    """Those that fit the table as it stands, for a player."""
    if solo:
        return [Control.SURRENDER]
    teams = {player.team for player in roster.players}
    fits = {
        Control.PAUSE: not roster.paused,
        Control.RESUME: roster.paused,
        Control.TIME: roster.options.clock > 0,
        Control.DRAW: teams == {player.team for player in roster.players if not player.bot},
    }
    return [control for control in WORDINGS if fits.get(control, True)]


def wish(vote: Vote) -> str:
    return f"{vote.caller} {WORDINGS[vote.control].wish}"


def tally(vote: Vote) -> str:
    return f"{vote.yes} of {vote.needed} votes"


def with_stoppage(outcome: str, stoppage: Stoppage | None) -> str:
    """As in "a draw by agreement"."""
    if stoppage is Stoppage.ABORT:
        return "aborted"
    return f"{outcome} by {stoppage}" if stoppage else outcome


def whereabouts(player: Player) -> str:
    """Nothing, for one who is playing."""
    if player.idle:
        return "idle"
    return "away" if player.presence in (Presence.AWAY, Presence.STAND_IN) else ""
