"""Takes the examples out of the manual, for the tests that run them."""

import re
import shlex
import textwrap
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.S | re.M)


def read(page):
    """A page is a full path, or a path under docs/ such as "reference/files.md"."""
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks(page, language):
    """The text of each fenced block in that language, in the page's order."""
    return [textwrap.dedent(text) for kind, text in FENCE.findall(read(page)) if kind == language]


def prose(page):
    return FENCE.sub("", read(page))


def commands(page):
    """The words after `brg` of each such command in the page's `sh` blocks."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [words for line in lines if "brg" in line for words in _commands_in(line)]


def mentions(page):
    """The words after `brg` of each such command that the prose quotes, whole or in part."""
    spans = re.findall(r"`([^`]+)`", prose(page))
    return [words for span in spans if span.startswith("brg ") for words in _commands_in(span)]


def _commands_in(line):
    lexer = shlex.shlex(re.sub(r" \d>", " >", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = list(lexer)
    for place, word in enumerate(words):
        if word.rpartition("/")[2] == "brg":
            yield list(takewhile(lambda word: word.strip("<>|&;()"), words[place + 1 :]))
