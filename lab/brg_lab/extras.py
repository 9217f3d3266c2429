"""The optional libraries."""

from importlib.util import find_spec

from brg_engine.errors import InputError

_MODULES = {
    "evolve": ("pymoo", "matplotlib"),
    "cluster": ("distributed",),
    "rl": ("pettingzoo",),
    "ssh": ("asyncssh",),
}


def require(extra: str) -> None:
    if missing := [name for name in _MODULES[extra] if find_spec(name) is None]:
        raise InputError(
            f"this needs {' and '.join(missing)}; install Battle Range again with its {extra} "
            f'extra, which in a clone is: pip install ".[{extra}]"'
        )
