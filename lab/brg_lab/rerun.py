"""Plays a recorded game again, with a changed bot in one of its seats."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from brg_auto.decider import BotMaker
from brg_auto.registry import DIFFICULTIES, file_of, find_bot, seat_names, short_name, stock_bots
from brg_engine.errors import InputError
from brg_engine.types.gauntlet import HIVE, HIVE_NAME
from brg_engine.types.orders import Orders
from brg_engine.types.records import Frame
from brg_engine.types.setup import Seat
from brg_lab.competition.entries import entry_bot
from brg_lab.entrants import maker_for
from brg_lab.game import Played, play
from brg_maps.catalog import STOCK
from brg_protocol.replay import Replay


class Rerun(NamedTuple):
    seat: int  # the changed bot's
    bots: list[str]  # by seat
    played: Played
    first_change: Frame | None  # the first phase in which that seat's orders differ


def rerun(replay: Replay, bot: str, opponent: str | None, seat: int | None) -> Rerun:
    """A replay can name only stock bots, so opening one runs nobody's code. Raises InputError."""
    seats = replay.setup.seats
    if seat is None:
        own, rival = (_as_seated(name) for name in (bot, opponent or ""))
        seat = _own_seat(replay, seat_names([own, rival])[0], rival)
    elif seat >= len(seats):
        raise InputError(f"that game has seats 0 to {len(seats) - 1}; check --seat")
    bots = []
    for number, other in enumerate(seats):
        player = bot if number == seat else _player_of(other, opponent, is_duel=len(seats) == 2)
        if player is None:
            raise InputError(
                f"{other.name} is no stock bot; name its file or folder as the second BOT"
            )
        bots.append(player)
    played = play(replay.setup, int(replay.seed), [_maker(name) for name in bots], record=True)
    assert played.replay is not None
    pairs = zip(played.replay.frames, replay.frames, strict=False)
    changes = (new for new, old in pairs if _deeds(new, seat) != _deeds(old, seat))
    return Rerun(seat, bots, played, next(changes, None))


def _entry_at(name: str) -> Path | None:
    """A folder or a program, which is played as a competition would play it."""
    path = file_of(name)
    if path:
        return path if path.is_dir() else None
    is_path = bool(Path(name).suffix) or os.sep in name  # a bare word is a stock name
    return Path(name) if is_path and os.path.isfile(name) else None  # noqa: PTH113


def _maker(name: str) -> BotMaker:
    return maker_for(entry_bot(path)) if (path := _entry_at(name)) else find_bot(name)


def _as_seated(name: str) -> str:
    """A competition calls `cy.js` cy, as it would `cy.py`."""
    path = _entry_at(name)
    return f"{path.stem}.py" if path and path.is_file() else name


def _player_of(seat: Seat, opponent: str | None, *, is_duel: bool) -> str | None:
    return opponent if opponent and is_duel else _stock_name(seat) or opponent


def _stock_name(seat: Seat) -> str | None:
    """A server calls its bots `Easy bot` and `Easy bot 2`."""
    name = HIVE if seat.name == HIVE_NAME else seat.name.lower().partition(" bot")[0]
    return STOCK + name if name in stock_bots() or name in DIFFICULTIES else None


def _own_seat(replay: Replay, name: str, opponent: str | None) -> int:
    """The first of these that only one seat is: of the bot's name, no stock bot, a loser."""
    seats, winner = replay.setup.seats, replay.result and replay.result.winner
    tests: Sequence[list[bool]] = (
        [seat.name == name for seat in seats],
        [bool(opponent) and seat.name != short_name(opponent or "") for seat in seats],
        [_stock_name(seat) is None for seat in seats],
        [bool(winner) and seat.team != winner for seat in seats],
    )
    if found := next((test for test in tests if sum(test) == 1), None):
        return found.index(True)
    listing = ", ".join(f"{number} ({seat.name})" for number, seat in enumerate(seats))
    raise InputError(f"cannot tell which seat is the bot's; pass --seat with one of: {listing}")


def _deeds(frame: Frame, seat: int) -> list[object]:
    """Its orders, less their reasons and those that hold."""
    orders = frame.orders.get(seat, Orders()).units
    return [(o.unit, deeds) for o in orders if any(deeds := (o.legs, o.shots, o.tactic, o.use))]
