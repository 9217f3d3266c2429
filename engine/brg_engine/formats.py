"""The format number that every stored file carries."""

from brg_engine.errors import InputError


class NewerFormat(InputError):
    """The file is sound, but a later release wrote it."""


def check_format(found: object, newest: int, where: str) -> None:
    if found is None:
        raise InputError(f"{where}: no format number; add `format = {newest}` at the top")
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise InputError(f"{where}: {found!r:.40} is not a format number; use {newest}")
    if found > newest:
        raise NewerFormat(
            f"{where}: this file is format {found}, and this version of Battle Range reads "
            f"up to format {newest}; upgrade to open it"
        )
