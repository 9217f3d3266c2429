"""Reads a competition's entries. One that is broken says why, and stops nothing."""

import os
import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from brg_auto.outside.checks import entry_of
from brg_auto.outside.sources import Sources
from brg_auto.outside.user_bot import EXEC
from brg_auto.registry import file_of
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.text import printable
from brg_engine.types.scenario import Scenario, squad
from brg_lab.entrants import Entrant, contents, entrant, program_entrant
from brg_lab.series import Squad
from brg_maps.catalog import STOCK, load_design
from brg_maps.document import read_document
from brg_maps.misfits import aero_misfit
from brg_maps.schema import Verbatim, fit

MANIFEST = "entry.toml"

_NOTES = (".md", ".txt")
_CLUTTER = ("thumbs.db", "desktop.ini")  # which Windows leaves in folders
_JAVASCRIPT = (".js", ".mjs", ".cjs")
_CODE = (
    *(".py", ".toml", *_JAVASCRIPT, ".ts", ".wasm", ".jar", ".class", ".java", ".dll"),
    *(".go", ".jl", ".lua", ".php", ".pl", ".r", ".rb", ".sh"),
)


class Manifest(Struct):
    """What a folder may say of itself."""

    bot: str = ""  # a file in the folder, or a stock bot
    command: str = ""  # or a program to run there
    roster: tuple[Verbatim, ...] = ()  # design files in the folder, or stock designs


@dataclass(frozen=True)
class Entry:
    name: str
    digest: str = ""  # of all that it is, so that the games of a changed one are played again
    bot: Entrant | None = None
    squad: Squad | None = None
    problem: str = ""  # why it is broken


def named_entry(name: str, *, remote: bool) -> Entry:
    """A bot from the command line, where a mistake is the host's own. Raises InputError."""
    bot, path = entrant(name, remote=remote), file_of(name)
    return Entry(name, _digest(path) if path else name, bot)


def read_entries(
    folder: Path, scenario: Scenario, budget: int, *, remote: bool, apart_from: Path | None = None
) -> list[Entry]:
    """Raises InputError only if the folder itself cannot be read."""
    try:
        paths = [path for path in sorted(folder.iterdir()) if _is_entry(path, apart_from)]
    except OSError as error:
        raise InputError(f"cannot read {folder} ({error.strerror}); check --entries") from None
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    counts, entries = Counter(stems), []
    for path, stem in zip(paths, stems, strict=True):
        name = printable(stem if counts[stem] == 1 else path.name, "?")
        try:
            entries.append(_read(name, path.absolute(), scenario, budget, remote=remote))
        except (InputError, OSError) as error:
            # The standings are published, and the organizer's own folders are no part of them.
            problem = str(error).replace(f"{folder.absolute()}{os.sep}", "")
            entries.append(Entry(name, problem=problem))
    return entries


def _is_entry(path: Path, output: Path | None) -> bool:
    is_output = output is not None and path.resolve() == output.resolve()
    is_note = path.suffix.lower() in _NOTES and not path.is_dir()
    is_hidden = path.name.startswith((".", "__")) or path.name.lower() in _CLUTTER
    return not (is_hidden or is_note or is_output)


def entry_bot(path: Path) -> Entrant:
    """One entry's bot, to play on this machine. Raises InputError."""
    return _bot(str(path), path.absolute(), _manifest(path), remote=False)


def _read(name: str, path: Path, scenario: Scenario, budget: int, *, remote: bool) -> Entry:
    if not (path.is_dir() or path.is_file()):
        raise InputError(f"{path} is neither a file nor a folder")
    manifest = _manifest(path)
    bot = _bot(name, path, manifest, remote=remote)
    own = _squad(path, manifest.roster, scenario, budget) if manifest.roster else None
    return Entry(name, _digest(path, own), bot, own)


def _manifest(path: Path) -> Manifest:
    """`Entry.toml` will do, and so will the `entry.toml.txt` that Notepad makes of it."""
    files = sorted(path.glob("*"), key=lambda file: file.name != MANIFEST)
    if not (
        file := next((f for f in files if f.name.lower().removesuffix(".txt") == MANIFEST), None)
    ):
        return Manifest()
    manifest = fit(read_document(file, needs_format=False), Manifest)
    # A command that was copied from a web page may have spaces that do not break.
    manifest = replace(manifest, command=manifest.command.replace("\xa0", " ").strip())
    if manifest.bot and manifest.command:
        raise InputError(f"{file}: it has both a `bot` and a `command`; keep one")
    if manifest.bot.lower().startswith(EXEC):
        raise InputError(f"{file}: a program goes in `command`, without {EXEC}")
    return manifest


def _bot(name: str, path: Path, manifest: Manifest, *, remote: bool) -> Entrant:
    source = _within(path, manifest.bot) if manifest.bot else str(path)
    if command := manifest.command or ("" if manifest.bot else _usual_command(path)):
        return program_entrant(name, command, path, remote=remote)
    if Path(source).is_file() and Path(source).suffix.lower() not in (".py", ".toml"):
        fix = f"unpack an archive; a program must be executable, or the `command` of an {MANIFEST}"
        raise InputError(f"cannot tell how to run {source}; {fix}")
    return replace(entrant(source, remote=remote), name=name)


def _usual_command(path: Path) -> str:
    """For JavaScript, and for a file that is itself a program."""
    if path.is_dir():
        stems = ("bot", "main", "index", path.name)
        usual = (path / f"{stem}{suffix}" for stem in stems for suffix in _JAVASCRIPT)
        script = next((file for file in usual if file.is_file()), None)
        if script and (python := _python_bot(path)):
            both = f"{path} has both {python.name} and {script.name}"
            raise InputError(f"{both}; give it an {MANIFEST} with a `bot` or a `command`")
        return _usual_command(script) if script else ""
    if path.suffix.lower() in _JAVASCRIPT:
        return shlex.join(["node", f"./{path.name}"])
    is_program = path.suffix.lower() not in (".py", ".toml") and os.access(path, os.X_OK)
    return shlex.quote(f"./{path.name}") if is_program else ""


def _python_bot(folder: Path) -> Path | None:
    with suppress(InputError):
        return entry_of(folder)
    return None


def _within(folder: Path, name: str) -> str:
    """A file of the entry's own, or else a stock name. It may not borrow a rival's."""
    if not (os.path.exists(folder / name) or Path(name).suffix or "/" in name):  # noqa: PTH110
        return name if name.startswith(STOCK) else STOCK + name
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder / MANIFEST}: {name!r:.60} is outside the entry's folder")
    return str(folder / name)


def _squad(folder: Path, roster: tuple[str, ...], scenario: Scenario, budget: int) -> Squad:
    rules, units = scenario.rules, len(scenario.sides[0].units)
    pieces = squad(tuple(load_design(_within(folder, n), rules, budget) for n in roster), units)
    aeros = sum(bool(piece.design and piece.design.flies) for piece in pieces)
    if misfit := aero_misfit(aeros, 0 if MODES[scenario.mode].waves else rules.aero_limit):
        raise InputError(f"{folder / MANIFEST}: {misfit.problem}")
    return pieces


def _digest(path: Path, own: Squad | None = None) -> str:
    """Of its code and its roster. A log or a table that it writes beside them is no change."""
    digest = sha256(msgspec.json.encode(own))
    is_script = path.is_file() and path.suffix.lower() == ".py"
    for file in Sources(path.absolute()).modules if is_script else contents(path):
        if file.suffix.lower() in _CODE or os.access(file, os.X_OK):
            digest.update(os.fsencode(file.name) + sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
