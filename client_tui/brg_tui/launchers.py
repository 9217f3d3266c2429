"""What the client needs an engine for. It may not import one, so whoever runs it hands these in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from brg_engine.types.orders import Orders
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Scenario
from brg_engine.types.units import Design
from brg_protocol.messages import Start, Update


class PracticeMatch(Protocol):
    start: Start

    def update(self) -> Update: ...

    def resolve(self, orders: Orders) -> None: ...


@dataclass(frozen=True)
class Launchers:
    practice: Callable[[Scenario, int], PracticeMatch]  # with this seed
    trial: Callable[[Rules, Design, Design], float]  # the first design's score against the second
