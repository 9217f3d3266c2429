"""The real battle screen on a staged match, with no server. The player has the first seat."""

from contextlib import asynccontextmanager

from msgspec.structs import replace

from brg_engine.types.rules import Drops, Tactic, TacticRules
from brg_protocol.messages import Start, Status, Update
from brg_tui.app import GameApp
from brg_tui.battle.screen import BattleScreen
from brg_tui.model.battle import Battle
from tests.support.client import Player, profile
from tests.support.scenario import RULES

TACTICAL = replace(
    RULES,
    tactics={
        Tactic.BRACE: TacticRules(mobility=0, aim=12, shield=50, side_shield=50),
        Tactic.SPRINT: TacticRules(mobility=150, dodge=25, fires=False),
        Tactic.OVERWATCH: TacticRules(mobility=50, aim=7, cone=20, fires=False),
    },
    drops=Drops(first=20, every=5, warning=3, radius=2, repair=33),
    resupply=replace(RULES.resupply, repair=0, stock=0),
)


def retuned(tactic, **numbers):
    terms = replace(TACTICAL.tactics[tactic], **numbers)
    return replace(TACTICAL, tactics=TACTICAL.tactics | {tactic: terms})


def update(match):
    return Update(Status("0" * 8, match.turn, match.phase, 0, (), None), match.view(0))


def client_of(match):
    names = tuple(seat.name for seat in match.setup.seats)
    return Battle(Start("0" * 8, match.briefing(0), names), update(match))


def answer(match, client, theirs=None):
    """Resolves the phase with what the client has planned, and the enemy's orders by seat."""
    match.resolve({0: client.sealed or client.planner.orders, **(theirs or {})})
    client.hear(update(match))


def log_of(client):
    return [line.text for lines in client.history.lines.values() for line in lines]


@asynccontextmanager
async def staged(match, size=(80, 24)):
    app = GameApp(profile(), lambda: BattleScreen(client_of(match)))
    app.preferences.animation, app.preferences.hints = 0, False
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Player(pilot)
