"""Lays out `--help` as plain text, with related commands and flags under one heading.

A command or a flag names its heading as its `rich_help_panel`. Typer itself shows those only
through Rich, which is slow to import and draws boxes.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter, Parameter

_FEW = 10  # flags, which need no headings

_Row = tuple[str, str]


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: "Context") -> list[str]:
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        _write(formatter, _sections(self.params))


class Group(TyperGroup):
    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        sections: dict[str, list[_Row]] = {}
        for name, command in self.commands.items():
            assert isinstance(command, TyperCommand | TyperGroup)
            row = name, command.get_short_help_str(formatter.width)
            sections.setdefault(command.rich_help_panel or "Commands", []).append(row)
        _write(formatter, sections)
        _write(formatter, _sections(self.params))


def _sections(params: "Sequence[Parameter]") -> dict[str, list[_Row]]:
    arguments = [param for param in params if isinstance(param, TyperArgument)]
    flags = [param for param in params if isinstance(param, TyperOption) and not param.hidden]
    sections = {"Arguments": [(_name(each), _about(each)) for each in arguments]}
    rest = []
    for flag in flags:
        if flag.rich_help_panel and len(flags) > _FEW:
            sections.setdefault(flag.rich_help_panel, []).append((_usage(flag), _about(flag)))
        else:
            rest.append((_usage(flag), _about(flag)))
    return sections | {"Options" if len(rest) == len(flags) else "Other options": rest}


def _name(argument: TyperArgument) -> str:
    """Without the brackets that mark it as optional in the line of usage."""
    name = argument.metavar or ""
    return name[1:-1] if name.startswith("[") else name


def _usage(flag: TyperOption) -> str:
    if flag.is_flag:
        return ", ".join(flag.opts + flag.secondary_opts)
    return f"{flag.opts[0]} {flag.metavar or flag.opts[0].removeprefix('--').upper()}"


def _about(param: TyperArgument | TyperOption) -> str:
    sentences = [param.help or ""]
    if choices := getattr(param.type, "choices", None):
        sentences.append(f"One of: {', '.join(choices)}.")
    if param.default and param.default is not True and param.show_default:
        sentences.append(f"Default: {param.default}.")
    if param.envvar:
        sentences.append(f"Variable: {param.envvar}.")
    return " ".join(sentences)


def _write(formatter: "HelpFormatter", sections: dict[str, list[_Row]]) -> None:
    """The second column lines up from one section to the next."""
    width = max((len(name) for rows in sections.values() for name, _ in rows), default=0)
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), about) for name, about in rows])
