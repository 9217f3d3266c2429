"""Reads a Python bot and the helpers that it imports, without running any of them."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from brg_engine.errors import InputError
from brg_maps.document import read_text

STOCK = ("Bot", "Auto", "Veteran", "Commander")

_INSTALLED = {"battlerange", *sys.stdlib_module_names}  # no neighbor stands in for these

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(eq=False)
class Definition:
    """A class or a function of the author's."""

    path: Path
    node: ast.ClassDef | Function
    bases: list["Meaning"] = field(default_factory=list)


@dataclass(eq=False)
class Module:
    path: Path
    tree: ast.Module
    names: dict[str, "Meaning"] = field(default_factory=dict)


# Anything from elsewhere is its dotted name, and None is what only running the code would tell.
Meaning = Definition | Module | str | None


class Sources:
    """Raises InputError if the entry file cannot be read or parsed."""

    def __init__(self, entry: Path) -> None:
        self.folder = entry.parent
        self.modules: dict[Path, Module] = {}
        self.libraries: list[str] = []  # that are imported on loading, before `os.environ` is used
        self._reads_environment = False
        self.entry = self._read(entry, _parse(entry), eager=True)

    def _read(self, path: Path, tree: ast.Module, *, eager: bool) -> Module:
        module = self.modules[path] = Module(path, tree)
        for node in _statements(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module.names |= self._imported(node, path, eager=eager)
            elif isinstance(node, ast.ClassDef):
                bases = [_meaning(base, module) for base in node.bases]
                module.names[node.name] = Definition(path, node, bases)
            elif isinstance(node, Function):
                module.names[node.name] = Definition(path, node)
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                module.names[node.targets[0].id] = _meaning(node.value, module)
            elif isinstance(node, ast.Assign | ast.Expr | ast.For):
                self._reads_environment |= "environ" in ast.dump(node)
        for inner in ast.walk(tree):
            if isinstance(inner, ast.Import | ast.ImportFrom):
                self._imported(inner, path, eager=False)
        return module

    def _imported(
        self, node: ast.Import | ast.ImportFrom, importer: Path, *, eager: bool
    ) -> dict[str, Meaning]:
        names: dict[str, Meaning] = {}
        for alias in node.names:
            if isinstance(node, ast.Import):
                self._find(self.folder, alias.name, eager=eager)
                bound = alias.name if alias.asname else alias.name.partition(".")[0]
                names[alias.asname or bound] = self._find(self.folder, bound, eager=eager)
                continue
            base = importer.parent if node.level else self.folder
            for _ in range(node.level - 1):
                base = base.parent
            dotted = "." * bool(node.level) + (node.module or "")
            source = self._find(base, dotted, eager=eager)
            if alias.name != "*":
                inner = self._find(base, f"{dotted}.{alias.name}", eager=False)
                found = _member(source, alias.name) if isinstance(inner, str) else inner
                names[alias.asname or alias.name] = found
            elif isinstance(source, Module):
                names |= {name: found for name, found in source.names.items() if name[0] != "_"}
            elif source == "battlerange":
                names |= {name: f"{source}.{name}" for name in STOCK}
        return names

    def _find(self, base: Path, dotted: str, *, eager: bool) -> Meaning:
        """Reads each of the author's modules on the way to that name."""
        parts, found = list(filter(None, dotted.split("."))), None
        first = dotted.partition(".")[0]  # empty for a relative import
        if first == self.folder.resolve().name and not _file_for(base / first):
            parts = parts[1:]
        for depth in range(bool(parts), len(parts) + 1) if first not in _INSTALLED else ():
            path = _file_for(base.joinpath(*parts[:depth])) if depth else base / "__init__.py"
            found = self._helper(path, eager=eager) if path and path.is_file() else None
        if found is None and first and eager and not self._reads_environment:
            self.libraries.append(dotted)
        return found or dotted

    def _helper(self, path: Path, *, eager: bool) -> Module:
        if path not in self.modules:
            try:
                tree = _parse(path)
            except InputError:  # the bot may never reach it, and is told by Python if it does
                tree = ast.Module([], [])
            self._read(path, tree, eager=eager)
        return self.modules[path]


def _parse(path: Path) -> ast.Module:
    try:
        tree = ast.parse(read_text(path), path)
        compile(tree, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path}: not Python: {error}") from None
    return tree


def _statements(block: ast.Module | ast.Try | ast.If) -> Iterator[ast.stmt]:
    """Those that may run when the module is imported."""
    for node in block.body:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith(("__'", "TYPE_CHECKING")):
            continue
        yield from _statements(node) if isinstance(node, ast.Try | ast.If) else [node]


def _file_for(stem: Path) -> Path | None:
    files = stem / "__init__.py", stem.with_name(f"{stem.name}.py")
    return next((path for path in files if path.is_file()), None)


def _meaning(node: ast.expr, module: Module) -> Meaning:
    if isinstance(node, ast.Attribute):
        return _member(_meaning(node.value, module), node.attr)
    return module.names.get(node.id) if isinstance(node, ast.Name) else None


def _member(owner: Meaning, name: str) -> Meaning:
    if isinstance(owner, Module):
        return owner.names.get(name)
    return f"{owner}.{name}" if isinstance(owner, str) else None
