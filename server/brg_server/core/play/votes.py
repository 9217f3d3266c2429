"""Pausing, adding time, surrender, draws and aborts: who decides each, and what it then does.

Each function raises InputError for what cannot be done.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.types.orders import Orders
from brg_engine.types.views import Stoppage
from brg_protocol.abilities import CONTROLS
from brg_protocol.commands import Call, Control, Say
from brg_protocol.messages import Presence, Submit
from brg_server.core import audience, roster, views
from brg_server.core.outputs import OrderSealed, Sealed
from brg_server.core.table import Ballot, Member, Table, new_remark

MOST_PAUSES = 5  # for one person in a match, where others are waiting
MOST_ADDED_TIMES = 3  # in a phase

_WITHDRAW = Orders(withdraw=True)
_ANSWERS = {"/yes": True, "/no": False}
_CALLS = {f"/{control}": control for control in Control}


class _Proposal(NamedTuple):
    noun: str  # as in "Ann's offer of a draw"
    voters: Callable[[Table, Member], list[Member]]  # given the caller
    needed: Callable[[int], int]  # of so many voters
    carry: Callable[[Table, Member], None]


def call(table: Table, member: Member, action: Call) -> None:
    """Opens a ballot, or votes in the one that is open."""
    if member.spectator:
        raise InputError("only a player can call for that")
    ballots = table.record.ballots
    ballot = next(
        (b for b in ballots if b.control is action.control and member.id in b.voters), None
    )
    if ballot is None and not action.agree:
        raise InputError("that vote is over")
    if is_new := ballot is None:
        _check(table, member, action.control)
        member.pauses += action.control is Control.PAUSE
        ballots.append(ballot := Ballot(action.control, member.id, table.play.match.turn))
    assert ballot is not None
    ballot.yes.discard(member.id)
    ballot.no.discard(member.id)
    (ballot.yes if action.agree else ballot.no).add(member.id)
    _count(table, ballot)
    if is_new and ballot in ballots:
        _tell_voters(
            table, ballot, f"There is a vote on {member.name}'s {_PROPOSALS[ballot.control].noun}"
        )
        for voter in table.players:
            if voter.id in ballot.voters - ballot.yes and CONTROLS not in voter.knows:
                table.whisper(voter, "To vote, say /yes or /no")
    roster.changed(table)


def say(table: Table, member: Member, line: Say) -> None:
    """A client with no keys for these, as release 0.1.0, can say `/pause` or `/yes` instead."""
    word = line.text.strip().lower()
    if word in _CALLS:
        call(table, member, Call(_CALLS[word]))
    elif word in _ANSWERS:
        asking = [b for b in table.record.ballots if member.id in b.voters - b.yes - b.no]
        if not asking:
            raise InputError("there is nothing to vote on")
        call(table, member, Call(asking[0].control, _ANSWERS[word]))
    else:
        audience.say(table, member, line)


def recount(table: Table) -> None:
    """Voters come and go, and a ballot lapses at the end of the turn after its own."""
    for ballot in list(table.record.ballots):
        voters = ballot.voters
        if ballot in table.record.ballots:  # unless an earlier one has ended the match
            _count(table, ballot)
            if ballot not in table.record.ballots or ballot.voters != voters:
                roster.changed(table)


def stop(table: Table, stoppage: Stoppage, winner: int | None, news: str) -> None:
    table.record.stopped = (stoppage, winner)
    table.play.match.stop(stoppage, winner)
    table.play.sealed, table.play.scene = {}, None
    table.record.ballots.clear()
    table.record.paused = False
    table.start_clock()
    table.save()
    table.announce(news)
    for member in table.members:
        views.update(table, member)


def seal_withdrawals(table: Table) -> None:
    """A surrender goes into the orders, so that the journal and the replay have it."""
    play, match = table.play, table.play.match
    for seat in match.active_seats() if table.record.surrendered and not match.result else ():
        if play.players[seat].team in table.record.surrendered:
            order = Submit(table.id, match.turn, match.phase, 1, _WITHDRAW)
            sealed = play.sealed[seat] = Sealed(order, by_stand_in=False)
            table.out.records.append(OrderSealed(table.id, len(play.history), seat, sealed))


def _check(table: Table, caller: Member, control: Control) -> None:
    record, others = table.record, _other_teams(table, caller)
    match control:
        case Control.PAUSE if record.paused:
            raise InputError("the match is paused already")
        case Control.PAUSE if caller.pauses >= MOST_PAUSES and len(_present(table, caller)) > 1:
            raise InputError(f"you have had your {MOST_PAUSES} pauses; somebody else must call it")
        case Control.RESUME if not record.paused:
            raise InputError("the match is not paused")
        case Control.TIME if not table.options.clock:
            raise InputError("this match has no clock")
        case Control.TIME if table.play.times_added >= MOST_ADDED_TIMES:
            raise InputError(f"time has been added {MOST_ADDED_TIMES} times in this phase")
        case Control.SURRENDER | Control.DRAW | Control.ABORT if caller.team in record.surrendered:
            raise InputError("your team has surrendered")
        case Control.SURRENDER if len(others) > 1 and not table.play.match.mode.withdrawals:
            raise InputError("in this mode, surrender needs two teams; leave, and a bot plays on")
        case Control.DRAW if not _all_teams_can_agree(table, caller):
            raise InputError("bots do not agree to draws; surrender, or abort the match")


def _count(table: Table, ballot: Ballot) -> None:
    control, proposal = ballot.control, _PROPOSALS[ballot.control]
    caller = next(member for member in table.players if member.id == ballot.caller)
    ballot.voters = {member.id for member in proposal.voters(table, caller)}
    ballot.needed = proposal.needed(len(ballot.voters))
    yes, turn = ballot.yes & ballot.voters, table.play.match.turn
    is_creators = control in _CREATORS or (control is Control.ABORT and turn == 1)
    is_void = caller.id not in yes or turn > ballot.turn + 1
    if is_void or (control is Control.DRAW and not _all_teams_can_agree(table, caller)):
        table.record.ballots.remove(ballot)
        _tell_voters(table, ballot, f"{caller.name}'s {proposal.noun} has lapsed")
    elif len(yes) >= ballot.needed or (is_creators and table.record.creator in yes):
        table.record.ballots.remove(ballot)
        proposal.carry(table, caller)
    elif len(ballot.voters - ballot.no) < ballot.needed:
        table.record.ballots.remove(ballot)
        _tell_voters(table, ballot, f"{caller.name}'s {proposal.noun} was turned down")


def _tell_voters(table: Table, ballot: Ballot, text: str) -> None:
    remark = new_remark(None, text, team_only=ballot.control is Control.SURRENDER)
    table.post(remark, [member for member in table.players if member.id in ballot.voters])


def _staying(table: Table, caller: Member) -> list[Member]:
    """One who has only dropped out counts, or a loser could end the match behind their back."""
    return [member for member in table.players if member.is_person and not member.left]


def _present(table: Table, caller: Member) -> list[Member]:
    return [m for m in _staying(table, caller) if table.sessions[m.id].presence is Presence.HERE]


def _teammates(table: Table, caller: Member) -> list[Member]:
    return [member for member in _present(table, caller) if member.team == caller.team]


def _contenders(table: Table, caller: Member) -> list[Member]:
    return [m for m in _staying(table, caller) if m.team not in table.record.surrendered]


def _other_teams(table: Table, caller: Member) -> set[int | None]:
    """Destroyed ones are among them, since who is left is a secret."""
    return {member.team for member in table.players} - {caller.team, *table.record.surrendered}


def _all_teams_can_agree(table: Table, caller: Member) -> bool:
    return _other_teams(table, caller) <= {member.team for member in _contenders(table, caller)}


def _pause(table: Table, caller: Member) -> None:
    table.record.paused, table.play.time_left = True, table.play.deadline - table.now
    table.log(f"{caller.name} has paused the match")


def _resume(table: Table, caller: Member) -> None:
    table.record.paused, table.play.deadline = False, table.now + table.play.time_left
    table.log(f"{caller.name} has resumed the match")


def _add_time(table: Table, caller: Member) -> None:
    play, seconds = table.play, table.options.clock / 1000
    play.deadline += seconds
    play.time_left += seconds
    play.times_added += 1
    table.announce(f"{caller.name} has added {seconds:g} seconds to the clock")


def _surrender(table: Table, caller: Member) -> None:
    assert caller.team is not None
    others, news = _other_teams(table, caller), f"Team {caller.team} has surrendered"
    table.record.surrendered.append(caller.team)
    if len(others) == 1:
        stop(table, Stoppage.SURRENDER, others.pop(), news)
    else:
        table.log(f"{news}, and withdraws at the end of this turn")
        seal_withdrawals(table)


def _draw(table: Table, caller: Member) -> None:
    stop(table, Stoppage.AGREEMENT, None, "The players have agreed to a draw")


def _abort(table: Table, caller: Member) -> None:
    stop(table, Stoppage.ABORT, None, f"{caller.name} has aborted the match, and it does not count")


def _half(voters: int) -> int:
    return math.ceil(voters / 2)


_PROPOSALS = {
    Control.PAUSE: _Proposal("call for a pause", _present, _half, _pause),
    Control.RESUME: _Proposal("call to resume", _present, _half, _resume),
    Control.TIME: _Proposal("call for more time", _present, _half, _add_time),
    Control.SURRENDER: _Proposal("call to surrender", _teammates, lambda n: n // 2 + 1, _surrender),
    Control.DRAW: _Proposal("offer of a draw", _contenders, lambda n: n, _draw),
    Control.ABORT: _Proposal("call to abort", _contenders, lambda n: n, _abort),
}
_CREATORS = (Control.PAUSE, Control.RESUME, Control.TIME)  # for which the creator needs no vote
