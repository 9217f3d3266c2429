"""What is being bred: how genes from 0 to 1 become a bot file."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from msgspec import inspect
from msgspec.structs import replace

from brg_auto.bot_file import BotFile, untuned
from brg_auto.fields.bot import type_of
from brg_auto.fields.forces import gene_count
from brg_auto.registry import DIFFICULTIES, stock_file
from brg_auto.tuning import MAX_TYPES, Genome
from brg_engine.errors import InputError
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_lab.entrants import entrant
from brg_lab.evolution.checkpoint import Genes

_SPREAD = 3  # a tuned number ranges from a third of what it was to three times


class Species(Protocol):
    size: int

    def founders(self, count: int, rng: Random) -> list[Genes]: ...

    def bot(self, genes: Genes, name: str) -> BotFile: ...


class FieldsSpecies:
    def __init__(self, rules: Rules, designs: Sequence[Design]) -> None:
        self._types = tuple(dict.fromkeys(type_of(rules, design) for design in designs))
        if len(self._types) > MAX_TYPES:
            raise InputError(f"Fields tells at most {MAX_TYPES} designs apart; name fewer")
        self.size = gene_count(len(self._types))

    def founders(self, count: int, rng: Random) -> list[Genes]:
        return [tuple(round(rng.random(), 4) for _ in range(self.size)) for _ in range(count)]

    def bot(self, genes: Genes, name: str) -> BotFile:
        return BotFile("fields", name, Genome(self._types, genes))


class TunedSpecies:
    """A gene for each of a bot's numbers. At one half, the number is as it was."""

    def __init__(self, name: str) -> None:
        key = DIFFICULTIES.get(name.lower(), name.lower())
        file = entrant(name, remote=False).file or stock_file(key) or untuned(key)
        if file is None or file.bot == "fields":
            raise InputError(
                f"{name!r:.60} cannot be tuned; name veteran, auto, a persona, or a file of one"
            )
        self._file = file
        record = inspect.type_info(type(file.tuning))
        assert isinstance(record, inspect.StructType)
        self._fields = record.fields
        self.size = len(self._fields)

    def founders(self, count: int, rng: Random) -> list[Genes]:
        """The bot as it was is among them, so the front is never worse than it."""
        genes = range(self.size)
        others = [tuple(round(rng.betavariate(4, 4), 4) for _ in genes) for _ in range(count - 1)]
        return [(0.5,) * self.size, *others]

    def bot(self, genes: Genes, name: str) -> BotFile:
        numbers = {}
        for field, gene in zip(self._fields, genes, strict=True):
            kind = field.type
            assert isinstance(kind, inspect.IntType | inspect.FloatType)
            value = min(
                kind.le or 0, getattr(self._file.tuning, field.name) * _SPREAD ** (2 * gene - 1)
            )
            numbers[field.name] = round(value, None if isinstance(kind, inspect.IntType) else 4)
        return BotFile(self._file.bot, name, replace(self._file.tuning, **numbers))
