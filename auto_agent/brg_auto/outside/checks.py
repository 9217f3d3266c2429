"""What can be told of a Python bot before it plays: which file of a folder it is, and mistakes."""

import ast
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from brg_auto.outside.sources import STOCK, Definition, Function, Meaning, Module, Sources
from brg_engine.errors import InputError

_ENTRIES = ("__init__.py", "bot.py", "main.py", "entry.py", "__main__.py")
_STOCK = [f"battlerange.{name}" for name in STOCK]
PLANS = ("plan_motion", "plan_fire")
METHODS = (*PLANS, "decide")

_SPELLINGS = {
    "plan_motion": ("planmotion", "planmove", "planmoving", "motionplan", "moveplan"),
    "plan_fire": ("planfire", "planshots", "planshooting", "planattack", "fireplan"),
}
# As the names of functions these could be anything, so only a method is matched with them.
_SHORT = {"plan_motion": ("motion", "move"), "plan_fire": ("fire", "shoot"), "decide": ("decide",)}


def entry_of(path: Path) -> Path:
    """The file itself, or the file of a folder that holds its bot. Raises InputError."""
    if not path.is_dir():
        return path
    usual = [path / name for name in (*_ENTRIES, f"{path.resolve().name}.py")]
    usual = [file for file in usual if file.is_file()]
    files = sorted(path.glob("[!.]*.py"))
    holders = _holders(usual, strict=True) or _holders(files) or usual
    holders = holders or _holders(files, strict=True)  # a slip in a file may be what hides it
    if len(holders) == 1:
        return holders[0]
    if not holders:
        raise InputError(f"no .py file in the folder {path} holds a bot; name the bot's file")
    names = ", ".join(file.name for file in holders[:5]) + ", ..." * (len(holders) > 5)
    raise InputError(f"cannot tell which file of {path} is the bot ({names}); name the file")


def _holders(files: list[Path], *, strict: bool = False) -> list[Path]:
    """A file for each bot that no other one is built on."""
    bots: dict[Path, list[tuple[Path, int]]] = {}
    for file in files:
        with suppress(*() if strict else (InputError,)):
            if parts := _parts(Sources(file).entry):
                bots[file] = [(p.path, p.node.lineno) for p in parts if isinstance(p, Definition)]
    # Of the files that hold the same bot, the one that defines it runs the least besides.
    ranked = sorted(bots, key=lambda file: all(path != file for path, _ in bots[file][:1]))
    return [
        file
        for rank, file in enumerate(ranked)
        if not any(set(bots[file]) < set(other) for other in bots.values())
        and bots[file] not in [bots[earlier] for earlier in ranked[:rank]]
    ]


def check_script(path: Path) -> list[str]:
    """Warnings. Raises InputError if the file cannot be parsed, or a slip leaves it no plan."""
    sources = Sources(path)
    entry, trees = sources.entry, [module.tree for module in sources.modules.values()]
    parts, uses = _parts(entry), _uses(*trees)
    nodes = [part.node for part in parts if isinstance(part, Definition)]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    body = [node for each in classes for node in each.body]
    methods = [node for node in body if isinstance(node, Function)]
    functions = {
        name: found.node
        for name, found in entry.names.items()
        if isinstance(found, Definition) and isinstance(found.node, Function)
    }
    written = {node.name for node in methods} if classes else set(entry.names)
    written |= _assigned(*trees)

    def unused(name: str, node: Function) -> bool:
        return uses[name] == _uses(node)[name]

    idle_methods = [node.name for node in methods if unused(node.name, node)]
    idle_functions = [name for name, node in functions.items() if unused(name, node)]
    remarks = misspellings(idle_methods, written, method=True)
    for name in idle_functions:
        if classes and name in PLANS and name not in written:
            remarks.append(f"{name} is never called; indent it to be part of {classes[0].name}")
        else:
            remarks += misspellings([name], written, method=False)
    is_plain = all(isinstance(part, Definition) or part == _STOCK[0] for part in parts)
    is_plain &= not any(each.decorator_list or each.keywords for each in classes)
    if not classes:  # a class on a base that is out of sight may be the bot
        is_plain = not any(_is_class(found) for found in entry.names.values())
    if remarks and is_plain and written.isdisjoint(METHODS):
        raise InputError(f"{path}: {' '.join(dict.fromkeys(remarks))}")
    return [f"{path}: {remark}" for remark in dict.fromkeys(remarks)]


def _parts(module: Module) -> list[Meaning]:
    """The class that `runner` would pick and all its bases, or else the plan functions."""
    bots = [found for found in module.names.values() if _is_bot(found)]
    own = [bot for bot in bots if isinstance(bot, Definition) and bot.path == module.path]
    if not own and (plans := [module.names[name] for name in PLANS if name in module.names]):
        return plans
    bases = [base for bot in bots for base in _lineage(bot)[1:]]
    choices: list[Meaning] = [*own] or [bot for bot in bots if bot not in bases]
    return _lineage(choices[-1]) if choices else []


def _lineage(found: Meaning) -> list[Meaning]:
    bases = found.bases if isinstance(found, Definition) else []
    return [found, *(part for base in bases for part in _lineage(base))]


def _is_class(found: Meaning) -> bool:
    return isinstance(found, Definition) and isinstance(found.node, ast.ClassDef)


def _is_bot(found: Meaning) -> bool:
    return _is_class(found) and any(
        any(isinstance(node, Function) and node.name == "decide" for node in part.node.body)
        if isinstance(part, Definition)
        else part in _STOCK
        for part in _lineage(found)
    )


def _uses(*trees: ast.AST) -> Counter[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    return Counter(names + [node.attr for node in nodes if isinstance(node, ast.Attribute)])


def _assigned(*trees: ast.AST) -> set[str]:
    """The plans that may be set in some other way than by `def`."""
    names: set[object] = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.Constant(value=str(name))
            ):
                names.add(name)
    return {name for name in METHODS if name in names}


def misspellings(names: Iterable[str], written: Collection[str], *, method: bool) -> list[str]:
    """A remark on each name that is close to a plan which the author has not `written`."""
    tables = (_SPELLINGS, _SHORT) if method else (_SPELLINGS,)
    plans = {word: plan for table in tables for plan, words in table.items() for word in words}
    return [
        f"{name} is never called; did you mean {plans[near]}?"
        for name in names
        for near in get_close_matches(name.lower().replace("_", ""), plans, 1, 0.78)
        if plans[near] not in written
    ]


def is_stock(kind: type) -> bool:
    return kind.__module__.startswith("brg_auto.")


def why_idle(kind: type) -> str | None:
    """The misspellings in a class that is built on Bot alone and overrides none of its plans."""
    own = [name for base in kind.__mro__ if not is_stock(base) for name in vars(base)]
    if sum(map(is_stock, kind.__mro__)) > 1 or any(name in METHODS for name in own):
        return None
    methods = [name for name in own if callable(getattr(kind, name, None))]
    return " ".join(misspellings(methods, (), method=True)) or None
