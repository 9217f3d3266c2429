"""The real command line accepts every `brg` command in the manual."""

import pytest
import typer
from typer.core import TyperGroup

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
