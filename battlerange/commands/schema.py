"""`brg schema`."""

from enum import StrEnum
from typing import Annotated

import msgspec
from typer import Argument


class Line(StrEnum):
    VIEW = "view"
    ORDERS = "orders"


def schema(
    line: Annotated[
        Line,
        Argument(
            metavar="LINE",
            case_sensitive=False,
            help="The line that the bot reads, or the one that it writes.",
        ),
    ],
) -> None:
    """Print a JSON Schema, for a bot in any language."""
    from brg_auto.outside.runner import Question
    from brg_engine.types.orders import Orders

    generated = msgspec.json.schema(Question if line is Line.VIEW else Orders)
    table = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | generated
    print(msgspec.json.format(msgspec.json.encode(table)).decode())
