"""Answers the requests that concern no table: the standings, downloads, and the admin's acts."""

import asyncio
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Coroutine
from copy import deepcopy
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.text import printable, slug
from brg_protocol import club
from brg_protocol.club import Act, Admin, AdminDone, AskStandings, Download, Named
from brg_protocol.messages import CHUNK, Down, Fault, Refused
from brg_server.core import admin, notices
from brg_server.core.gate import BANNED
from brg_server.core.outputs import Asked, Notice
from brg_server.core.server import Server
from brg_server.core.settings import Settings
from brg_server.storage.backup import write_backup
from brg_server.storage.data import DataFolder
from brg_server.storage.history import Account

Reread = Callable[[], tuple[Settings, str]]  # and a word on them; raises InputError

RECENT = 30  # matches that come with the standings
_ANSWERS_KEPT = 256
_SWEEP_SECONDS = 3600
_BACKUP_SECONDS = 30  # for which a backup is kept after the last word of it


class Desk:
    def __init__(
        self,
        server: Server,
        data: DataFolder,
        tell: Callable[[Notice], None],
        wake: Callable[[], None],
    ) -> None:
        """Raises InputError for a damaged file."""
        self.server, self.tell = server, tell
        self.reread: Reread | None = None  # if the server has a configuration file
        self._data, self._wake = data, wake
        self._answers: dict[int, AdminDone] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._backups: dict[bytes, tuple[IO[bytes], asyncio.TimerHandle]] = {}  # by token
        server.gate.admin_secret = data.admin_secret
        server.gate.sanctions = server.shared.sanctions = data.read_sanctions()
        server.shared.matches_before = data.history.check()
        for player in self._people():
            server.gate.guesses.trust(player.key)

    def take(self, asked: Asked) -> None:
        try:
            match asked.request:
                case AskStandings(skip):
                    self._send(asked.token, self._standings(asked.key, skip))
                case Download() as request:
                    self._send(asked.token, self._piece(asked.token, request))
                case Admin() as request:
                    if request.id not in self._answers:
                        self._answers[request.id] = AdminDone(request.id, None)
                        self._start(self._obey(asked.token, request))
                    self._send(asked.token, self._answers[request.id])
        except (InputError, OSError) as error:
            self.tell(notices.Trouble(str(error)))
            self._send(asked.token, Refused(Fault.DENIED, "the server cannot read its records"))

    def forget_standings(self) -> None:
        """For when a match has been filed."""
        vars(self).pop("_accounts", None)
        vars(self).pop("_latest", None)

    def start_reload(self) -> None:
        """Reads the configuration file again, as SIGHUP asks."""
        self._start(self._obey(b"", Admin(0, Act.RELOAD)))

    async def sweep(self) -> None:
        """Deletes old replays, until it is cancelled."""
        while True:
            await self._sweep_once()
            await asyncio.sleep(_SWEEP_SECONDS)

    @cached_property
    def _accounts(self) -> list[Account]:
        return self._data.history.accounts()

    @cached_property
    def _latest(self) -> list[tuple[str, club.PastMatch]]:
        return self._data.history.latest(RECENT)

    def _standings(self, key: str, skip: int) -> club.Standings:
        """Players of one name are told apart by the start of their keys."""
        names = Counter(slug(account.name) for account in self._accounts)
        standings = []
        for each in self._accounts[skip : skip + club.PAGE]:
            mark = f" ({each.id[:4].rstrip(':')})" * (names[slug(each.name)] > 1)
            figures = (each.rating, each.games, each.wins)
            standings.append(club.Standing(each.name + mark, *figures, each.is_bot, each.id == key))
        matches = (
            replace(past, replay=name) if self._data.replay_path(name).exists() else past
            for name, past in (() if skip else self._latest)
        )
        return club.Standings(tuple(standings), tuple(matches), skip)

    def _piece(self, token: bytes, request: Download) -> Down:
        """The replay of an unfinished match would show where the enemy is, so it is not given."""
        path = self._data.replay_path(request.name)
        if request.name == club.BACKUP and token in self._backups:
            return _read_piece(self._keep_backup(token, self._backups[token][0]), request)
        if request.name not in dict(self._latest) or not path.exists():
            return Refused(Fault.GONE, "the server no longer has that file")
        with path.open("rb") as file:
            return _read_piece(file, request)

    async def _obey(self, token: bytes, request: Admin) -> None:
        try:
            done = AdminDone(request.id, True, await self._act(token, request))
        except (InputError, OSError, sqlite3.Error) as error:
            done = AdminDone(request.id, False, str(error))
        done = replace(done, message=printable(done.message))
        if request.act is Act.WHO:
            done = replace(done, attendance=self._attendance())
        else:
            self.tell(notices.AdminActed(request.act, request.subject, bool(done.ok), done.message))
        self._answers[request.id] = done
        if len(self._answers) > _ANSWERS_KEPT:
            del self._answers[next(iter(self._answers))]
        self._send(token, done)

    async def _act(self, token: bytes, request: Admin) -> str:
        server, subject = self.server, request.subject
        match request.act:
            case Act.WHO:
                return ""
            case Act.SAY:
                admin.say(server, subject)
                return f"Said at {_several(len(server.tables), 'table', 'tables')}"
            case Act.KICK:
                player = admin.pick(subject, admin.who(server))
                name = player.name if slug(player.name) == slug(subject) else None
                admin.kick(server, player.key, "the server's admin has removed you", name)
                return f"{player.name} ({player.key}) is removed"
            case Act.BAN | Act.MUTE | Act.UNBAN | Act.UNMUTE:
                return self._sanction(request.act, subject)
            case Act.END:
                admin.end(server, subject)
                return f"Match {subject} is ended, and does not count"
            case Act.DRAIN:
                if not (left := admin.drain(server)):
                    return "No match is in play, so the server exits now"
                return f"The server exits once it has finished {_several(left, 'match', 'matches')}"
            case Act.RELOAD:
                return await self._reload()
            case Act.BACKUP:
                file = TemporaryFile(dir=self._data.path)  # noqa: SIM115 (it outlives this call)
                await asyncio.to_thread(write_backup, self._data.path, file)
                return f"The backup has {self._keep_backup(token, file).tell():,} bytes"

    def _sanction(self, act: Act, subject: str) -> str:
        """It is on disk before it takes effect."""
        server, sanctions = self.server, deepcopy(self.server.gate.sanctions)
        is_ban, is_lifted = act in (Act.BAN, Act.UNBAN), act in (Act.UNBAN, Act.UNMUTE)
        listed, word = (sanctions.banned, "banned") if is_ban else (sanctions.muted, "muted")
        if is_lifted:
            player = admin.pick(subject, _named(listed), among=f"who is {word}")
            del listed[player.key]
        else:
            player = admin.pick(
                subject, admin.who(server), admin.recent_players(server), self._people()
            )
            listed[player.key] = player.name
        self._data.write_sanctions(sanctions)
        server.gate.sanctions = server.shared.sanctions = sanctions
        if act is Act.BAN:
            admin.kick(server, player.key, BANNED)
        return f"{player.name} ({player.key}) is {'no longer ' * is_lifted}{word}"

    async def _reload(self) -> str:
        if self.reread is None:
            raise InputError("the server was started without --config, so it has no file to read")
        try:
            settings, remark = await asyncio.to_thread(self.reread)
        except InputError as error:
            raise InputError(f"{error}; the old settings stay") from None
        self.server.reconfigure(settings)
        await self._sweep_once()
        return remark

    async def _sweep_once(self) -> None:
        days = self.server.settings.keep_replays
        if days and (count := await asyncio.to_thread(self._data.delete_old_replays, days)):
            self.tell(notices.Noted(f"Deleted {_several(count, 'old replay', 'old replays')}"))

    def _attendance(self) -> club.Attendance:
        sanctions = self.server.gate.sanctions
        banned, muted = _named(sanctions.banned), _named(sanctions.muted)
        return club.Attendance(tuple(admin.who(self.server)), tuple(banned), tuple(muted))

    def _people(self) -> list[Named]:
        return [Named(each.name, each.id) for each in self._accounts if not each.is_bot]

    def _keep_backup(self, token: bytes, file: IO[bytes]) -> IO[bytes]:
        if token in self._backups:
            self._backups[token][1].cancel()
        loop = asyncio.get_running_loop()
        expiry = loop.call_later(_BACKUP_SECONDS, lambda: self._backups.pop(token)[0].close())
        self._backups[token] = (file, expiry)
        return file

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _send(self, token: bytes, message: Down) -> None:
        self.server.gate.send(token, message)
        self._wake()


def _read_piece(file: IO[bytes], request: Download) -> club.Piece:
    size = file.seek(0, os.SEEK_END)
    file.seek(request.offset)
    return club.Piece(request.name, request.offset, size, file.read(CHUNK))


def _named(listed: dict[str, str]) -> list[Named]:
    return [Named(name, key) for key, name in listed.items()]


def _several(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
