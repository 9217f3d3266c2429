"""Plays one match between bots."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import astuple

from brg_auto.bot import show_view
from brg_auto.decider import BotMaker, Decider, dismiss, tell_result
from brg_auto.outside.checks import why_idle
from brg_auto.rounding import as_table
from brg_engine.errors import IllegalOrder, InputError
from brg_engine.match import Match
from brg_engine.rulebook.legality import check_orders
from brg_engine.types.events import Cause
from brg_engine.types.orders import HOLD, FaultKind, Orders
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Setup
from brg_engine.types.views import Phase, Result, View
from brg_protocol.replay import Replay


class Faults(msgspec.Struct, frozen=True):
    """The phases in which a bot was made to hold, by cause."""

    errors: int = 0
    illegal: int = 0
    timeouts: int = 0

    def __add__(self, other: "Faults") -> "Faults":
        return Faults(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        words = ("error", "illegal order", "timeout")
        counts = zip(astuple(self), words, strict=True)
        return ", ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in counts if n)


@dataclass(frozen=True)
class Played:
    result: Result
    unit_turns: int
    replay: Replay | None
    first_kill: int | None = None  # the turn
    faults: tuple[Faults, ...] = ()  # by seat


def play(setup: Setup, seed: int, makers: Sequence[BotMaker], *, record: bool = False) -> Played:
    """`makers` has one bot for each seat."""
    return play_out(Match(setup, seed), makers, record=record)


def play_out(match: Match, makers: Sequence[BotMaker], *, record: bool = False) -> Played:
    """`play`, for a caller that wants the match as it ended. It must not have begun."""
    bots = [make(match.briefing(seat)) for seat, make in enumerate(makers)]
    replay = Replay.begin(match.setup, match.seed, match.scene()) if record else None
    unit_turns, first_kill = 0, None
    faults = [Counter[FaultKind]() for _ in bots]
    try:
        while match.result is None:
            if match.phase is Phase.MOTION:
                unit_turns += len(match.state.units)
            turn, orders = match.turn, {}
            for seat in match.active_seats():
                orders[seat] = given = bots[seat].decide(match.view(seat))
                if given.fault:
                    faults[seat][given.fault.kind] += 1
            if replay:
                replay.add(match.record(orders), match.result)
            else:
                match.resolve(orders)
            causes = match.state.last.causes
            if causes and first_kill is None and set(causes.values()) - {Cause.WITHDREW}:
                first_kill = turn
        for seat, bot in enumerate(bots):
            tell_result(bot, match.view(seat))
    finally:
        for bot in bots:
            dismiss(bot)
    counted = tuple(Faults(*(each[kind] for kind in FaultKind)) for each in faults)
    return Played(match.result, unit_turns, replay, first_kill, counted)


def strict(make: BotMaker) -> BotMaker:
    """The same bot, but an illegal order raises InputError, where it would otherwise hold."""
    if isinstance(make, type) and (remarks := why_idle(make)):
        raise InputError(f"{make.__name__}: {remarks}")
    return lambda briefing: _Strict(make(briefing), briefing.rules)


@dataclass
class _Strict:
    bot: Decider
    rules: Rules

    def on_result(self, view: View) -> None:
        tell_result(self.bot, view)

    def decide(self, view: View) -> Orders:
        show_view(self.bot, view)
        given = self.bot.decide(view) or HOLD
        try:
            orders = msgspec.convert(as_table(given), Orders)
            check_orders(self.rules, view, orders)
        except (IllegalOrder, InputError, msgspec.ValidationError) as error:
            raise InputError(f"turn {view.turn}, {view.phase} phase: {error}") from None
        return orders
