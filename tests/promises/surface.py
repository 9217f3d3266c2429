"""Describes what the installed Battle Range offers to programs, in a form that can be compared.

A description maps each thing to what it `has`, which may only grow from release to release, and
to what it `needs` from its user, which may only shrink.
"""

import enum
import inspect
import json

import msgspec
import typer.main
from msgspec import inspect as types

import battlerange
import battlerange.env
from battlerange.cli import app
from brg_protocol.announcement import Announcement
from brg_protocol.messages import Down, Up

_BOUNDS = ("ge", "gt", "le", "lt", "min_length", "max_length", "pattern")


class Surface(dict):
    def note(self, thing, has=(), needs=()):
        entry = self.setdefault(thing, {"has": [], "needs": []})
        entry["has"] += [fact for fact in has if fact not in entry["has"]]
        entry["needs"] += [fact for fact in needs if fact not in entry["needs"]]


def broken_promises(released, today):
    """What a program that was written against the release would trip over."""
    for thing, then in released.items():
        if thing not in today:
            yield f"{thing} is gone"
            continue
        now = today[thing]
        yield from (f"{thing} has lost: {fact}" for fact in then["has"] if fact not in now["has"])
        yield from (f"{thing} now needs: {it}" for it in now["needs"] if it not in then["needs"])


def python_api():
    """The exported names, and the records that their fields lead to."""
    surface = Surface()
    surface.note("battlerange", [*battlerange.__all__, "__version__"])
    surface.note("battlerange.env", battlerange.env.__all__)
    modules = battlerange, battlerange.env
    exported = {name: getattr(module, name) for module in modules for name in module.__all__}
    for name, value in exported.items():
        if isinstance(value, type):
            bases = [n for n, base in exported.items() if base in value.__mro__[1:]]
            bases += ["Exception"] * issubclass(value, Exception)
            surface.note(name, [f"base {base}" for base in bases])
            _note_class(surface, name, value)
            if not issubclass(value, Exception | enum.Enum):
                _note_call(surface, f"{name}()", value)
        elif callable(value):
            _note_call(surface, f"{name}()", value)
        else:
            surface.note(name, [f"value {value!r}"])
    battlerange.play_match(lambda briefing: _noted_bot(surface, briefing), "idle", seed=1)
    return surface


def _noted_bot(surface, briefing):
    bot = battlerange.Bot(briefing)
    members = [name for name in dir(bot) if name[0] != "_"]
    surface.note("Bot's instances", members)
    return bot


def _note_class(surface, name, cls):
    if issubclass(cls, enum.Enum):
        surface.note(name, [f"{member.name} = {member.value!r}" for member in cls])
    ours = [base for base in cls.__mro__ if base.__module__.startswith(("brg_", "battlerange"))]
    for member in sorted({member for base in ours for member in vars(base) if member[0] != "_"}):
        surface.note(name, [member])
        if inspect.isfunction(method := getattr(cls, member)):
            _note_call(surface, f"{name}.{member}()", method)
    for field in types.type_info(cls).fields if issubclass(cls, msgspec.Struct) else ():
        for inner in _classes_in(field.type):
            if getattr(battlerange, inner.__name__, None) is not inner:
                _note_class(surface, f"{name}.{field.name}", inner)


def _classes_in(kind):
    if isinstance(kind, types.StructType | types.EnumType):
        return [kind.cls]
    return [cls for _, part in _parts(kind) for cls in _classes_in(part)]


def _note_call(surface, name, function):
    surface.note(name)
    for place, (word, parameter) in enumerate(inspect.signature(function).parameters.items()):
        positional = parameter.kind is not parameter.KEYWORD_ONLY
        surface.note(name, [word, *[f"{word} at {place}"] * positional])
        if parameter.default is parameter.empty:
            surface.note(name, needs=[word])
        elif isinstance(parameter.default, int | str):
            surface.note(name, [f"{word} = {json.dumps(parameter.default)}"])


def commands():
    """Every command's flags, with their variables, choices, limits and defaults."""
    surface = Surface()
    for thing, command in _commands_under("brg", typer.main.get_command(app)):
        prefix = command.context_settings.get("auto_envvar_prefix")
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        surface.note(thing)
        for parameter in command.params:
            is_flag = parameter not in arguments
            label = parameter.opts[0] if is_flag else f"argument {arguments.index(parameter) + 1}"
            variable = parameter.envvar or (is_flag and prefix and f"{prefix}_{parameter.name}")
            facts = [f"choice {choice}" for choice in getattr(parameter.type, "choices", ())]
            facts += [f"variable {variable.upper()}"] if variable else []
            facts += ["takes no value"] * getattr(parameter, "is_flag", False)
            facts += ["takes many"] * (parameter.nargs == -1)
            if parameter.default not in (None, "", False):
                facts.append(f"default {parameter.default}")
            surface.note(thing, [label, *(f"{label}: {fact}" for fact in facts)])
            surface.note(thing, needs=[label] * parameter.required)
    return surface


def _commands_under(name, command):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands_under(f"{name} {word}", inner)


def wire():
    """Every message, by the path that leads to each of its fields."""
    surface = Surface()
    for name, message in (("up", Up), ("down", Down), ("announcement", Announcement)):
        _note_type(surface, name, types.type_info(message))
    return surface


def _note_type(surface, path, kind):
    """A field that had no default must always be sent, and no new one may be demanded."""
    bounds = {name: getattr(kind, name, None) for name in _BOUNDS}
    surface.note(path, [type(kind).__name__])
    surface.note(path, [f"{name} {bound}" for name, bound in bounds.items() if bound is not None])
    if isinstance(kind, types.EnumType):
        surface.note(path, [f"value {member.value}" for member in kind.cls])
    if isinstance(kind, types.StructType):
        surface.note(path, [field.encode_name for field in kind.fields])
        required = [f"{field.encode_name} is sent" for field in kind.fields if field.required]
        surface.note(path, required, needs=required)
        for field in kind.fields:
            _note_type(surface, f"{path}.{field.encode_name}", field.type)
            if isinstance(field.default, int | str):
                surface.note(f"{path}.{field.encode_name}", [f"default {field.default}"])
    for step, part in _parts(kind):
        _note_type(surface, path + step, part)


def _parts(kind):
    match kind:
        case types.Metadata():
            return [("", kind.type)]
        case types.UnionType():
            tags = [getattr(part, "tag", None) for part in kind.types]
            return [(f"<{t}>" if t else "", p) for t, p in zip(tags, kind.types, strict=True)]
        case types.TupleType():
            return [(f"[{place}]", part) for place, part in enumerate(kind.item_types)]
        case types.CollectionType():
            return [("[]", kind.item_type)]
        case types.DictType():
            return [("{}", kind.value_type)]
    return []


def json_keys(name, value, surface=None):
    """The keys of a JSON value, with the type of each that is not null."""
    surface = Surface() if surface is None else surface
    if isinstance(value, dict):
        kinds = {bool: "boolean", int: "number", float: "number", str: "string"}
        surface.note(name, value)
        surface.note(name, [f"{k}: {kinds[type(v)]}" for k, v in value.items() if type(v) in kinds])
        for key, item in value.items():
            json_keys(f"{name}.{key}", item, surface)
    elif isinstance(value, list):
        for item in value:
            json_keys(f"{name}[]", item, surface)
    return surface
