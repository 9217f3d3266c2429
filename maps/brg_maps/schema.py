"""Fits a user's TOML to a record type: forgiving of spelling style, exact about mistakes."""

from collections.abc import Iterable
from configparser import ConfigParser
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import groupby
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from brg_engine.errors import InputError, suggest
from brg_engine.text import check_name, is_printable, slug
from brg_maps.document import Document

T = TypeVar("T")
Trail = tuple[str, ...]  # the keys that lead to a value
Verbatim = Annotated[str, Meta(extra={"verbatim": True})]  # in a list, a path and not a name


class Misfit(Exception):
    def __init__(self, trail: Trail, message: str) -> None:
        super().__init__(message)
        self.trail = trail


def fit(document: Document, record: type[T]) -> T:
    """Raises InputError, naming the file, the line and the likely fix.

    A field or a table that the file leaves out takes the record's default, if there is one.
    """
    try:
        fitted = msgspec.convert(fit_table(document.table, record), record)
    except Misfit as misfit:
        raise document.error(str(misfit), document.line_of(*misfit.trail)) from None
    except msgspec.ValidationError as error:
        raise document.error(str(error), None) from None
    document.voice_doubt()
    return fitted


def fit_table(table: dict[str, object], record: type) -> object:
    """The table as msgspec would have it spelled. Raises Misfit."""
    return _fit(table, inspect.type_info(record), ())


def likeliest(document: Document, records: Iterable[type[Struct]]) -> type[Struct]:
    """The record that shares the most keys with the file, so that a misspelling cannot mislead."""
    keys = set(map(_field_name, document.table))
    return max(records, key=lambda record: len(keys.intersection(record.__struct_fields__)))


def _field_name(key: str) -> str:
    return slug(key).replace("-", "_")


def _fit(value: object, kind: inspect.Type, trail: Trail, scale: int = 1) -> object:
    match kind:
        case inspect.Metadata():
            return _fit(value, kind.type, trail, (kind.extra or {}).get("scale", 1))
        case inspect.UnionType():  # TOML has no null, so this is the optional's other half
            return _fit(value, kind.types[0], trail)
        case inspect.StructType():
            return _fit_record(_table(value, trail), kind, trail)
        case inspect.DictType():
            table = _table(value, trail)
            _refuse_repeats(table, trail)
            if isinstance(kind.key_type, inspect.EnumType):
                known = [member.value for member in kind.key_type.cls]
                if odd := next((key for key in table if slug(key) not in known), None):
                    raise Misfit(
                        (*trail, odd), f"unknown key {odd!r:.40}; {suggest(odd[:40], known)}"
                    )
            return {slug(k): _fit(v, kind.value_type, (*trail, k)) for k, v in table.items()}
        case inspect.VarTupleType():
            return _fit_list(value, kind, trail)
        case inspect.IntType():
            return _fit_number(value, kind, trail, scale)
        case inspect.FloatType():
            return _fit_fraction(value, kind, trail)
        case inspect.BoolType():
            return _fit_switch(value, trail)
        case inspect.AnyType():  # for the caller to fit, once it knows to what
            return value
        case inspect.EnumType():
            word, known = slug(_text(value, trail)), [member.value for member in kind.cls]
            if word not in known:
                word = word[:40]
                raise Misfit(trail, f"unknown {trail[-1]} {word!r}; {suggest(word, known)}")
            return word
        case inspect.StrType() if _field_name(trail[-1]) == "name":
            try:
                return check_name(_text(value, trail))
            except InputError as error:
                raise Misfit(trail, str(error)) from None
    return _text(value, trail)


def _fit_record(table: dict[str, object], kind: inspect.StructType, trail: Trail) -> object:
    fields = {field.encode_name: field for field in kind.fields}
    _refuse_repeats(table, trail)
    fitted = {}
    for key, value in table.items():
        name = _field_name(key)
        if name not in fields:
            raise Misfit((*trail, key), f"unknown key {key!r:.40}; {suggest(name[:40], fields)}")
        fitted[name] = _fit(value, fields[name].type, (*trail, key))
    for name, field in fields.items():
        if field.required and name not in fitted:
            raise Misfit(trail, f"{_label((*trail, name))} is missing; add it")
    return fitted


def _fit_list(value: object, kind: inspect.VarTupleType, trail: Trail) -> object:
    items = value if isinstance(value, list | tuple) else [value]
    if kind.max_length is not None and len(items) > kind.max_length:
        raise Misfit(trail, f"{_label(trail)} takes at most {kind.max_length}, not {len(items)}")
    if len(items) < (kind.min_length or 0):
        raise Misfit(trail, f"{_label(trail)} is empty; add one")
    # The nth of several tables is found in the file by the nth mention of their key.
    fitted = [
        _fit(item, kind.item_type, trail + trail[-1:] * (n if isinstance(item, dict) else 0))
        for n, item in enumerate(items)
    ]
    if isinstance(kind.item_type, inspect.Metadata) and "verbatim" in (kind.item_type.extra or {}):
        return fitted
    return [slug(item) if isinstance(item, str) else item for item in fitted]


def _fit_number(value: object, kind: inspect.IntType, trail: Trail, scale: int) -> int:
    least, most = Decimal(kind.ge or 0) / scale, Decimal(kind.le or 0) / scale
    with suppress(InvalidOperation):
        number = Decimal(value) if type(value) in (int, str, Decimal) else None  # type: ignore[arg-type]
        if number is not None and least <= number <= most and number * scale % 1 == 0:
            return int(number * scale)
    wanted = "a whole number" if scale == 1 else "a number with up to three decimals"
    raise Misfit(
        trail, f"{_label(trail)} must be {wanted} from {least} to {most}, not {_shown(value)}"
    )


def _fit_fraction(value: object, kind: inspect.FloatType, trail: Trail) -> float:
    least, most = kind.ge or 0, kind.le or 0
    with suppress(ValueError, OverflowError):
        if type(value) in (int, str, Decimal) and least <= (number := float(str(value))) <= most:
            return number
    raise Misfit(
        trail, f"{_label(trail)} must be a number from {least:g} to {most:g}, not {value!s:.40}"
    )


def _fit_switch(value: object, trail: Trail) -> bool:
    """Also takes yes and no, on and off, and 1 and 0."""
    if (state := ConfigParser.BOOLEAN_STATES.get(str(value).strip().lower())) is None:
        raise Misfit(trail, f"{_label(trail)} must be true or false, not {_shown(value)}")
    return state


def _table(value: object, trail: Trail) -> dict[str, object]:
    if not isinstance(value, dict):
        raise Misfit(trail, f"{_label(trail)} must be a table, as in {{ key = value }}")
    return value


def _text(value: object, trail: Trail) -> str:
    if not isinstance(value, str):
        raise Misfit(trail, f"{_label(trail)} must be text in quotes")
    return value


def _refuse_repeats(keys: Iterable[str], trail: Trail) -> None:
    seen = set()
    for key in keys:
        if not is_printable(key):
            raise Misfit(trail, f"the key {key!r:.40} has an unprintable character; remove it")
        if slug(key) in seen:
            raise Misfit((*trail, key, key), f"{key!r:.40} is given twice; remove one")
        seen.add(slug(key))


def _shown(value: object) -> str:
    return (str(value) if isinstance(value, Decimal) else repr(value))[:40]


def _label(trail: Trail) -> str:
    return ".".join(key for key, _ in groupby(trail))
