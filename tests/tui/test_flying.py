from random import Random

from brg_engine.geometry import RANGE, cell_of
from brg_engine.rulebook.gunnery import line_to
from brg_engine.types.events import Fired
from brg_engine.types.views import Phase
from brg_tui.map.scenes import planning_picture
from tests.support.client import duel
from tests.support.live import until
from tests.support.scenario import battle, field, own, unit
from tests.tui.staged import client_of


async def test_an_attack_run_is_previewed_flown_and_fired(tmp_path):
    async with duel(tmp_path, design="hawk", map=field(size=(26, 24))) as player:
        await player.sees("Speed 20")
        await player.press("down", "shift+down")
        await player.sees("STALL")
        await player.press("u")
        await until(lambda: "STALL" not in player.text)
        await player.press("up", "[", "[", "[", "[")
        await player.sees("Altitude 12 → 8")
        await player.click_on("A↖")
        await player.sees("Attack run on A, closest")
        planned, (_, previewed) = player.plan.flight, player.plan.attack_run(player.battle.view)
        await player.press("enter")
        await player.reaches(1, Phase.FIRE)
        view = player.battle.view
        assert view.units[0].run == planned.run
        assert line_to(view.units[0], view.contacts[0]) == previewed
        await player.sees("Fire at A, closest")
        await player.press("enter")
        await player.reaches(2)
        shots = [event for event in player.battle.view.events if isinstance(event, Fired)]
        assert [(shot.origin, shot.target) for shot in shots] == [(previewed.origin, "A")] * 3


async def test_the_map_follows_an_aero_past_its_edge(tmp_path):
    async with duel(tmp_path, design="hawk") as player:
        await player.press("shift+left", "shift+left", "enter")
        await player.reaches(2)
        await player.press("shift+up", "enter")
        await player.reaches(3)
        assert not player.battle.ground.holds(cell_of(player.battle.unit.at))
        camera = player.screen.map.camera
        assert camera.shows(cell_of(player.battle.unit.at))
        assert camera.shows(cell_of(player.plan.flight.at))


async def test_a_load_is_chosen_for_the_next_resupply(tmp_path):
    async with duel(tmp_path) as player:
        await player.press("r")
        await player.sees("Fitted at the end of turn 10")
        await player.press("right")
        await player.sees("‹ AA missile ›")
        await player.press("enter")
        await until(lambda: player.app.screen is player.screen)
        await player.press("enter")
        await until(lambda: player.battle.unit.hardpoints[0].next_load == "aa-missile")


def test_the_ground_that_a_flight_lights_is_where_it_would_see_an_enemy():
    rng, seen = Random(1), []
    cells = [(rng.randrange(90), rng.randrange(60)) for _ in range(150)]
    ground = field(dict.fromkeys(cells[::2], "T"), size=(90, 60))
    for cell in cells:
        match = battle(unit(1, "hawk", (20, 25)), unit(2, "lancer", cell), on=ground)
        client = client_of(match)
        client.planner.change(client.planner.plan.steered(turn=4, climb=2))
        lit = cell in planning_picture(client).lit()
        match.resolve({0: client.planner.orders})
        assert own(match, 0).altitude == 14 * RANGE
        assert lit == bool(match.view(0).contacts)
        seen.append(lit)
    assert 20 < sum(seen) < 130
