"""A competition's folder, which keeps each result as it comes so that the same command resumes."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

import msgspec
from filelock import FileLock, Timeout
from msgspec import Meta, Struct

from brg_engine.errors import InputError
from brg_lab.series import Game
from brg_maps.shelf import file_stem
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import read_record, write_atomically, write_record

FORMAT = 1
_TERMS, _RESULTS = "competition.json", "results.jsonl"


class Terms(Struct):
    """All that decides a game's result, apart from its two entries."""

    format: int
    seed: Annotated[str, Meta(pattern=r"^[0-9]{1,39}$")]
    settings: dict[str, str]  # by flag; a digest where the value is a whole map or ruleset


class Fixture(Struct, frozen=True):
    names: tuple[str, str]
    digests: tuple[str, str]
    number: int


class _Line(Struct):
    fixture: Fixture
    game: Game

    def __post_init__(self) -> None:
        if len(self.game.played.faults) == 1:
            raise ValueError("a game has two seats")


def stored_seed(folder: Path) -> int | None:
    terms = _read_terms(folder)
    return int(terms.seed) if terms else None


class Ledger:
    def __init__(self, folder: Path, file: IO[bytes]) -> None:
        self.folder, self._file = folder, file
        self.games: dict[Fixture, Game] = {}
        file.seek(0)
        for line in file:
            # A game whose line is damaged, or was cut short by a crash, is played again.
            with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
                read = msgspec.json.decode(line, type=_Line)
                self.games[read.fixture] = read.game

    def add(self, fixture: Fixture, game: Game, replay: bytes) -> None:
        """The replay goes first, so that every result has one. Raises OSError."""
        one, other = (file_stem(name) for name in fixture.names)
        stem = f"{one}--{other}--{fixture.number + 1}".replace("%3a", "-")
        write_atomically(self.folder / "replays" / f"{stem}{SUFFIX}", replay)
        self._file.write(msgspec.json.encode(_Line(fixture, game)) + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def open_ledger(folder: Path, terms: Terms) -> Iterator[Ledger]:
    """Raises InputError, and changes nothing, if the folder holds another competition."""
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / ".lock", blocking=False))
            _agree(folder, terms)
            file = held.enter_context((folder / _RESULTS).open("a+b"))
            if file.tell():
                file.write(b"\n")  # which ends a line that was cut short
        except Timeout:
            raise InputError(f"a competition is running in {folder} already") from None
        except OSError as error:
            raise InputError(f"cannot use {folder} ({error.strerror}); check --out") from None
        yield Ledger(folder, file)


def _agree(folder: Path, terms: Terms) -> None:
    if (stored := _read_terms(folder)) is None:
        write_record(folder / _TERMS, terms)
        return
    ours, theirs = (each.settings | {"--seed": each.seed} for each in (terms, stored))
    if changed := [flag for flag in ours if theirs.get(flag) != ours[flag]]:
        raise InputError(
            f"{folder} holds a competition with another {' and '.join(changed)}; "
            "repeat its command to resume it, or choose another --out"
        )


def _read_terms(folder: Path) -> Terms | None:
    return read_record(folder / _TERMS, Terms, FORMAT, "restore it, or choose another --out")
