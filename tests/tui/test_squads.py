"""Ordering a squad in few keys."""

from brg_engine.types.rules import Tactic
from brg_engine.types.views import Phase
from tests.support.scenario import battle, unit
from tests.tui.staged import TACTICAL, client_of, staged


def three_on_two(phase=Phase.MOTION):
    ours = [unit(1, "gunner", (10, y)) for y in (6, 10, 14)]
    theirs = [unit(2, "lancer", (18, y), 270) for y in (7, 14)]
    return battle(*ours, *theirs, rules=TACTICAL, squads=True, phase=phase)


async def test_the_header_and_the_key_bar_say_which_unit_is_next():
    async with staged(three_on_two()) as player:
        await player.sees("[1] 2  3")
        await player.sees("Enter Next")
        await player.press("b", "enter", "enter")
        await player.sees(" 1✓ 2✓[3]")
        await player.sees("Enter Commit")
        await player.press("u")
        await player.sees(" 1✓[2] 3")
        await player.press("1")
        assert (player.plan.tactic, player.battle.sealed) == (Tactic.BRACE, None)
        await player.click_on("3  · ammo")
        await player.sees("[3]")


async def test_a_group_takes_a_tactic_or_autos_advice_together():
    async with staged(three_on_two()) as player:
        await player.press("e", "a")
        assert all(plan.proposal for plan in player.battle.planner.plans.values())
        await player.press("u", "b", "enter")
        assert [order.tactic for order in player.battle.sealed.units] == [Tactic.BRACE] * 3


async def test_one_key_aims_the_squad_and_one_fires_it():
    async with staged(three_on_two(Phase.FIRE)) as player:
        await player.sees("Enter fires the whole squad: 2 at")
        assert len({plan.target.id for plan in player.battle.planner.plans.values()}) == 2
        target = player.plan.target.id
        await player.press("t", "enter")
        aims = [{shot.target for shot in order.shots} for order in player.battle.sealed.units]
        assert aims == [{target}] * 3


def test_a_unit_that_cannot_fire_is_passed_over():
    match = three_on_two()
    client = client_of(match)
    client.planner.toggle_tactic(Tactic.SPRINT)
    match.resolve({0: client.planner.orders})
    assert client_of(match).planner.selected == "2"
