"""The campaign's screens, by keyboard and by mouse at 80x24."""

import asyncio

import pytest
from msgspec.structs import replace

from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Damage
from brg_engine.types.units import Plating
from brg_engine.types.views import Phase
from brg_lab.campaign import workshop
from brg_lab.campaign.adaptation import WAVES
from brg_lab.campaign.course import daily_seed, engage
from brg_lab.campaign.offers import offers_for
from brg_lab.campaign.run import BATTLES, SQUAD, Condition, Ending, Report, Route
from brg_lab.campaign.saving import SavedRun, begun, read_run, with_phases
from brg_lab.campaign.squad import knacks_offered
from brg_lab.verify import first_difference
from brg_protocol.replay import read_replay
from brg_protocol.storage import home
from brg_tui.campaign.debrief import Debrief, RunOver
from brg_tui.campaign.text import next_rank
from tests.lab.test_campaign import play_on, resumed
from tests.support.client import menu, profile, remember
from tests.support.live import until


@pytest.fixture(autouse=True)
def no_animation():
    remember(animation=0)


def a_run(salvage=60, step=0, **first):
    run = begun(1, Difficulty.EASY)
    squad = (replace(run.squad[0], name="x[/]", **first), *run.squad[1:])
    reports = (Report(Route.PATROL, "Arena", Ending.WON, 5, 0),) * step
    run = replace(run, salvage=salvage, squad=squad, reports=reports)
    return replace(run, offers=offers_for(run))


def store(run):
    saved = SavedRun(home())
    saved.keep(run)
    saved.close()
    return run


def stored():
    return read_run(home())


async def go_on(player):
    await player.choose("Campaign", "enter")
    await player.sees("> Continue")
    await player.press("enter")


async def test_three_keys_lead_a_new_player_to_a_battle_whose_end_is_recorded():
    async with menu() as player:
        for text in ("> Campaign", "> New run", "> Patrol"):
            await player.sees(text)
            await player.press("enter")
        await player.sees("Battle 1: Patrol")
        await player.sees(stored().squad[0].name)
        await player.press("q", "r")
        await player.sees("RETREAT")
        await player.press("space")
        await player.sees("Battle 2 of 9")
    (entry,) = profile().record.read().battles
    assert [unit.design for unit in entry.units] == [m.blueprint.name for m in stored().squad]
    assert first_difference(read_replay(profile().record.replay_of(entry))) is None


async def test_a_victory_pays_and_leaving_on_the_way_changes_nothing():
    run = engage(a_run(), 0)
    whole = play_on(resumed(run, "You")).replay
    store(with_phases(run, play_on(resumed(run, "You"), 2 * whole.turns - 2)))
    async with menu() as player:
        await go_on(player)
        await player.sees(f" Turn {whole.turns} ")
        assert len(player.battle.history.lines) > 1
        view = player.battle.view
        await player.press("q", "y")
        await player.sees("> Continue")
        await player.press("enter")
        await player.sees(f" Turn {whole.turns} ")
        assert player.battle.view == view
        while not isinstance(player.app.screen, Debrief):
            if player.battle.sealed is None and not player.battle.view.result:
                await player.press(*"a" * (player.battle.view.phase is Phase.MOTION), "enter")
            await asyncio.sleep(0.01)
        await player.sees(f"+{stored().score} salvage")
    assert (stored().victories, stored().engagement) == (1, None)


async def test_the_mouse_repairs_refits_and_promotes():
    before = store(a_run(300, damage=Damage(Plating(front=30)), experience=3))
    async with menu() as player:
        await go_on(player)
        await player.sees("x[/] is promoted to Regular")
        await player.click_on(knacks_offered(before, 0)[1].capitalize())
        await player.click_on("Repair all   ")
        await player.click_on("x[/]")
        await player.click_on("Add armor")
        await player.sees("Fitted.")
        await player.click_on("Done")
        await player.sees(f"{stored().salvage} salvage")
    old, new = before.squad[0], stored().squad[0]
    assert (list(new.knacks), new.damage) == (knacks_offered(before, 0)[1:], Damage())
    assert new.blueprint.armor.front > old.blueprint.armor.front


async def test_the_hangar_refits_only_what_the_salvage_pays_for():
    before = store(a_run(40))
    async with menu() as player:
        await go_on(player)
        await player.choose("x[/]", "enter")
        await player.choose("Refit in the hangar…", "enter")
        await player.choose("Reactor", "shift+right", "s")
        await player.sees("and you have 40")
        await player.press("shift+left", "right", "s")
        await player.sees("Refitted.")
    assert stored().squad[0].blueprint.reactor == before.squad[0].blueprint.reactor + 1
    assert stored().salvage <= 40 - workshop.REFIT_FEE
    assert not profile().shelf.files("design")


async def test_a_wreck_is_not_forgotten_or_scrapped_without_a_question():
    store(a_run(200, condition=Condition.WRECKED))
    async with menu() as player:
        await go_on(player)
        await player.sees("Choose x[/] to fill the gap in the squad.")
        await player.choose("Patrol", "enter")
        await player.sees("x[/] cannot fight")
        await player.press("n")
        await player.choose("x[/]", "enter")
        await player.choose("Recruit: Archer", "enter")
        await player.sees("Scrap x[/] for good")
        await player.press("y")
        await player.sees("> Done")
    assert (stored().squad[0].blueprint.name, stored().fallen[0].name) == ("Archer", "x[/]")


async def test_a_battle_that_ended_just_before_a_kill_ends_the_run_once():
    run = engage(a_run(step=BATTLES - 1), 0)
    ended = with_phases(run, play_on(resumed(run, "You")))
    for _ in range(2):
        store(ended)
        async with menu() as player:
            await go_on(player)
            await player.sees("Space goes on")
            await player.press("space")
            await player.sees("brg campaign --seed 1 --difficulty easy")
            await player.press("enter")
            await player.sees(f"score {stored().score}")
    record = profile().record.read()
    assert (len(record.battles), [entry.id for entry in record.runs]) == (1, [run.id])


async def test_a_new_run_takes_a_typed_or_daily_seed_and_asks_before_it_ends_the_old():
    old = store(a_run(step=2))
    async with menu() as player:
        await player.choose("Campaign", "enter")
        await player.choose("Seed", "right")
        await player.sees(f"today's, {daily_seed()}")
        await player.press("enter", "x", "enter")
        await player.sees("a seed is a whole number")
        await player.press("backspace", "7", "enter")
        await player.choose("New run", "enter")
        await player.sees("Give up the run")
        assert stored() == old
        await player.press("y")
        await player.sees("easy, seed 7")
    assert [(entry.battles_won, entry.won) for entry in profile().record.read().runs] == [
        (2, False)
    ]


async def test_a_second_window_is_told_that_the_first_has_the_run():
    first = SavedRun(home())
    async with menu() as player:
        await player.choose("Campaign", "enter")
        await until(lambda: any("another window" in n.message for n in player.app._notifications))
        first.close()
        await player.press("enter")
        await player.sees("New run")


async def test_a_hint_leaves_the_banner_whole():
    run = engage(a_run(), 0)
    store(with_phases(run, play_on(resumed(run, "You"), 2)))
    async with menu() as player:
        await go_on(player)
        await player.sees("Hint: ")
        _, banner, hint, *_ = player.text.splitlines()
    assert banner.startswith(" Battle 1: Patrol")
    assert hint.startswith(" Hint: ")


async def test_a_swarm_gives_its_own_goal_and_not_the_gauntlets():
    run = next(
        engage(run, number)
        for run in (a_run(step=step) for step in range(1, BATTLES))
        for number, offer in enumerate(run.offers)
        if offer.waves
    )
    store(run)
    async with menu() as player:
        await go_on(player)
        await player.sees(f"Swarm · outlast {WAVES} waves")
        assert "ten waves" not in player.text


async def test_the_offer_of_a_retreat_names_the_crew_that_it_would_lose():
    run = a_run(step=5)
    bare = Damage(Plating(*[999] * 6))
    run = replace(run, squad=tuple(replace(member, damage=bare) for member in run.squad))
    run = engage(run, max(range(3), key=lambda number: len(run.offers[number].foes)))
    match = resumed(run, "You")
    while len(match.match.view(0).units) == SQUAD:
        assert not play_on(match, 1).match.result
    store(with_phases(run, match))
    async with menu() as player:
        await go_on(player)
        await player.sees("Battle 6: ")
        await player.press("q")
        await player.sees("You would lose ")
        warning = player.text
        await player.press("r")
        await player.sees("RETREAT")
    lost = [member.name for member in stored().squad if member.condition is Condition.LOST]
    assert f"You would lose {' and '.join(lost)} for good." in warning


async def test_the_last_screen_tells_a_lost_crew_from_a_scrapped_one():
    run = a_run(step=BATTLES - 1)
    fates = zip(run.squad[1:], (Condition.LOST, Condition.WRECKED), strict=True)
    run = replace(run, fallen=tuple(replace(member, condition=fate) for member, fate in fates))
    async with menu() as player:
        await player.app.push_screen(RunOver(run))
        await player.sees("0 battles: lost")
        await player.sees("0 battles: scrapped")


@pytest.mark.parametrize(
    ("experience", "told"),
    [
        (1, "It needs 2 more kills or wins to become Regular"),
        (7, "It needs 1 more kill or win to become Expert"),
        (14, ""),
    ],
)
def test_a_member_is_told_what_its_next_rank_takes(experience, told):
    assert next_rank(a_run(experience=experience).squad[0]) == told
