"""Windows' shells leave `*`, `~` and `%NAME%` to the program. Only names of files take them."""

import glob
import ntpath
import os
from collections.abc import Iterator, Sequence

_TAKE_FILES = ("check", "match", "replay", "tournament")  # these commands' arguments are all files
_FILE_FLAGS = (
    *("--bot", "--broker-password-file", "--config", "--data", "--design", "--designs"),
    *("--export", "--gene-pool", "--import", "--library", "--map", "--opponent", "--out"),
    *("--rules", "--tune"),
)


def with_files_expanded(words: Sequence[str]) -> Iterator[str]:
    """The command line with its names of files expanded, and all other text as it was typed."""
    for before, word in zip(["", *words], words, strict=False):
        is_file = words[0] in _TAKE_FILES or before in _FILE_FLAGS
        if is_file and not word.lower().startswith("exec:"):
            word = os.path.expanduser(ntpath.expandvars(word))  # noqa: PTH111
            yield from sorted(glob.glob(word, recursive=True)) or [word]  # noqa: PTH207
        else:
            yield word
