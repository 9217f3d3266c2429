"""`brg schema`."""

from enum import StrEnum
from typing import Annotated

import msgspec
from typer import Argument


class Line(StrEnum):
    VIEW = "view"
    ORDERS = "orders"


def schema(line: Annotated[Line, Argument(case_sensitive=False)]) -> None:
    """Print the JSON Schema of what an exec: bot reads, or of what it writes."""
    from brg_auto.outside.runner import Question
    from brg_engine.types.orders import Orders

    generated = msgspec.json.schema(Question if line is Line.VIEW else Orders)
    table = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | generated
    print(msgspec.json.format(msgspec.json.encode(table)).decode())
