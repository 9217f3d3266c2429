"""The command line accepts every `brg` command in the manual, and its own help is whole."""

import re

import pytest
import typer
from typer.core import TyperGroup
from typer.testing import CliRunner

from battlerange.cli import app
from tests.docs.examples import PAGES, ROOT, commands, mentions

BRG = typer.main.get_command(app)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def parse(words, command=BRG):
    """Raises what `brg` would for bad usage, and runs nothing."""
    context = command.make_context("brg", [word for word in words if word != "--help"])
    if isinstance(command, TyperGroup) and context._protected_args:
        _, inner, rest = command.resolve_command(context, context._protected_args + context.args)
        parse(rest, inner)


def flags(command):
    names = {name for param in command.params for name in param.opts + param.secondary_opts}
    return {name for name in names if name.startswith("--")}


def unknown(words):
    """The commands and flags that do not exist. Capitals stand for whatever the reader types."""
    command, known = BRG, {"--help"} | flags(BRG)
    for place, word in enumerate(words):
        if word.startswith("--"):
            if word.partition("=")[0] not in known:
                yield word
        elif isinstance(command, TyperGroup):
            if word in command.commands:
                command = command.commands[word]
                known = {"--help"} | flags(command)
            elif word.islower() and not (place and words[place - 1].startswith("--")):
                yield word


@each_page
def test_each_command_in_a_block_parses(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = []
    for words in commands(page):
        try:
            parse(words)
        except typer.TyperException as error:
            refused.append((" ".join(words), error.format_message()))
    assert refused == []


@each_page
def test_the_prose_names_only_commands_and_flags_that_exist(page):
    assert [(words, word) for words in mentions(page) for word in unknown(words)] == []


@pytest.mark.parametrize("line", ["plya", "play --colour red", "admin nobody"])
def test_a_wrong_example_is_caught(line):
    assert list(unknown(line.split()))
    with pytest.raises(typer.TyperException):
        parse(line.split())


def every_command(command=BRG, words=()):
    yield words, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from every_command(inner, (*words, name))


def shown_flags(command):
    hidden = {name for param in command.params if param.hidden for name in param.opts}
    return flags(command) - hidden


each_command = pytest.mark.parametrize(
    ("words", "command"), [pytest.param(*each, id=" ".join(each[0])) for each in every_command()]
)


@each_command
def test_the_help_explains_everything_that_a_command_takes_within_80_columns(words, command):
    shown = CliRunner().invoke(app, [*words, "--help"], prog_name="brg")
    assert shown.exit_code == 0
    assert max(map(len, shown.output.splitlines())) <= 80
    rows = re.findall(r"^  (\S.*?)  +\S", shown.output, re.M)
    listed = set(re.findall(r"[\w-]+", " ".join(rows)))
    assert shown_flags(command) | set(getattr(command, "commands", ())) <= listed
    assert [param.name for param in command.params if not (param.help or param.hidden)] == []


def test_the_help_groups_the_commands_and_gives_each_one_whole_line():
    shown = CliRunner().invoke(app, ["--help"], prog_name="brg").output
    groups = dict(re.findall(r"^(\w+):\n((?:  .*\n)+)", shown, re.M))
    assert list(groups) == ["Playing", "Hosting", "Bots", "Files", "Options"]
    lines = [line for name in list(groups)[:-1] for line in groups[name].splitlines()]
    assert len(lines) == len(BRG.commands)
    assert [line for line in lines if line.endswith("...")] == []
