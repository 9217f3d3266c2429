"""`brg admin`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

from msgspec import to_builtins
from typer import Argument, Context, Option, Typer

from battlerange.commands.help import Command, Group
from battlerange.commands.options import THIS_MACHINE, JsonOption
from battlerange.output import say, say_json, say_table
from brg_engine.errors import InputError
from brg_engine.text import is_printable
from brg_protocol.address import Address
from brg_protocol.club import BACKUP, Act, AdminDone, Attendance
from brg_protocol.commands import MAX_CHAT
from brg_protocol.storage import home, replacing

_Host = Annotated[
    str, Option(metavar="HOST[:PORT]", envvar="BRG_BROKER", help="The server's address.")
]
_Data = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        envvar="BRG_DATA",
        help="The server's data folder, or a folder with a copy of its admin.json.",
    ),
]
_Player = Annotated[
    str, Argument(metavar="PLAYER", help="A player's name, or the start of their key.")
]


def who(host: _Host = THIS_MACHINE, data: _Data = None, json: JsonOption = False) -> None:
    attendance = _ask(host, data, Act.WHO).attendance or Attendance((), (), ())
    if json:
        say_json({"ok": True} | to_builtins(attendance))
        return
    rows = [
        (each.name + " (bot)" * each.bot, each.key, each.match or "", each.doing)
        for each in attendance.players
    ]
    rows += [(each.name, each.key, "", "banned") for each in attendance.banned]
    rows += [(each.name, each.key, "", "muted") for each in attendance.muted]
    if rows:
        say_table(("Name", "Key", "Match", "Now"), rows)
    else:
        say("Nobody is there.")


def say_to_all(
    words: Annotated[list[str], Argument(metavar="TEXT", help="What to say.")],
    host: _Host = THIS_MACHINE,
    data: _Data = None,
    json: JsonOption = False,
) -> None:
    _report(_ask(host, data, Act.SAY, " ".join(words)), json)


def on_a_player(
    context: Context,
    player: _Player,
    host: _Host = THIS_MACHINE,
    data: _Data = None,
    json: JsonOption = False,
) -> None:
    _report(_ask(host, data, Act(context.command.name or ""), player), json)


def on_the_server(
    context: Context, host: _Host = THIS_MACHINE, data: _Data = None, json: JsonOption = False
) -> None:
    _report(_ask(host, data, Act(context.command.name or "")), json)


def end(
    match: Annotated[
        str, Argument(metavar="MATCH", help="The match's id, which brg admin who and the log show.")
    ],
    host: _Host = THIS_MACHINE,
    data: _Data = None,
    json: JsonOption = False,
) -> None:
    _report(_ask(host, data, Act.END, match), json)


def backup(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A .tar.gz file to write, or - for standard output.")
    ],
    host: _Host = THIS_MACHINE,
    data: _Data = None,
    json: JsonOption = False,
) -> None:
    with _writing(file) as out:
        done = _ask(host, data, Act.BACKUP, out=out)
    if out is not sys.stdout.buffer:
        _report(AdminDone(done.id, True, f"{done.message}, and is in {file}"), json, file=str(file))


_ACTS: dict[Act, tuple[Callable[..., None], str]] = {
    Act.WHO: (who, "List who is there, and who is banned or muted."),
    Act.SAY: (say_to_all, "Say something at every table."),
    Act.KICK: (on_a_player, "Remove a player, who may come back to other tables."),
    Act.BAN: (on_a_player, "Remove a player, and keep them out."),
    Act.UNBAN: (on_a_player, "Let a banned player in again."),
    Act.MUTE: (on_a_player, "Stop a player's chat and pings."),
    Act.UNMUTE: (on_a_player, "Let a muted player talk again."),
    Act.END: (end, "Abort a match, or close a lobby."),
    Act.DRAIN: (on_the_server, "Let the running matches finish, and then stop the server."),
    Act.RELOAD: (on_the_server, "Read the configuration file again."),
    Act.BACKUP: (backup, "Save the server's whole data folder while it runs."),
}

admin = Typer(
    cls=Group, help="Manage a running server.", subcommand_metavar="COMMAND", rich_markup_mode=None
)
for _act, (_function, _about) in _ACTS.items():
    admin.command(_act, cls=Command, help=_about)(_function)


@contextmanager
def _writing(file: Path) -> Iterator[IO[bytes]]:
    if str(file) == "-":
        if sys.stdout.isatty():
            raise InputError("a backup is not for a terminal; name a file, or redirect it")
        yield sys.stdout.buffer
        return
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110 (any length)
        raise InputError(f"{file} is not an ordinary file; name another")
    try:
        with replacing(file, private=True) as out:
            yield out
    except OSError as error:
        raise InputError(f"cannot write {file} ({error.strerror}); name another") from None


def _ask(
    host: str, data: Path | None, act: Act, subject: str = "", out: IO[bytes] | None = None
) -> AdminDone:
    from brg_protocol.client.errands import errand
    from brg_protocol.client.finder import find_server
    from brg_protocol.errors import InputRefused
    from brg_protocol.loop import run_loop
    from brg_protocol.messages import Hello
    from brg_server.storage.data import read_admin_pass

    where, folder = Address.parse(host).as_a_player(), data or home() / "server"
    if len(subject) > MAX_CHAT or not is_printable(subject):
        raise InputError(f"that takes at most {MAX_CHAT} printable characters, on one line")
    if (held := read_admin_pass(folder)) is None:
        raise InputError(f"{folder} has no admin.json; pass the server's own folder as --data")

    async def run() -> AdminDone:
        try:
            await find_server(where, held.server)
        except InputRefused:
            raise InputError(f"{folder} belongs to no server at {where}; check --data") from None
        hello = Hello("Admin", b"", admin=bytes.fromhex(held.secret))
        async with errand(where, held.server, hello) as server:
            done = await server.admin(act, subject)
            if not done.ok:
                raise InputError(done.message)
            if out:
                await server.download(BACKUP, out.write)
            return done

    return run_loop(run())


def _report(done: AdminDone, json: bool, **more: str) -> None:
    if json:
        say_json({"ok": True, "message": done.message} | more)
    else:
        say(f"{done.message}.")
