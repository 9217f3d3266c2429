"""The campaign's rules, played by bots with no screen."""

import json
import shutil
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_engine.errors import InputError, NewerFormat
from brg_engine.types.gauntlet import Difficulty, Origin
from brg_engine.types.setup import Damage
from brg_engine.types.units import HullType, Plating
from brg_lab.campaign import words, workshop
from brg_lab.campaign.adaptation import drawn
from brg_lab.campaign.course import engage, new_run, scenario_of, settle
from brg_lab.campaign.ladder import rung_at
from brg_lab.campaign.offers import RETREAT_ARMOR, offers_for
from brg_lab.campaign.policy import Plan, Policy, fought, play_run, prepared
from brg_lab.campaign.run import (
    BATTLES,
    Bonus,
    Condition,
    Ending,
    Feat,
    Harm,
    Knack,
    Memory,
    Report,
    Route,
)
from brg_lab.campaign.saving import SavedRun, opened, read_run, retreat, saved_phases, with_phases
from brg_lab.campaign.squad import PROMOTIONS, design_of, health_of, knacks_offered, points_in
from brg_lab.campaign.workshop import Kit
from brg_lab.verify import first_difference

EASY, NORMAL, HARD = Difficulty
SAMPLE = Path(__file__).parents[1] / "samples" / "campaign-1"
DENTED = Damage(Plating(front=30, rear=15), chassis=3)


def start(salvage=1000, seed=1, level=NORMAL, **first):
    """A new run, with these changes to its first member."""
    run = new_run(seed, level)
    return replace(run, salvage=salvage, squad=(replace(run.squad[0], **first), *run.squad[1:]))


def at_step(step, ending=Ending.WON, run=None):
    run = replace(run or start(), reports=(Report(Route.PATROL, "Arena", ending, 5, 0),) * step)
    return replace(run, offers=offers_for(run))


def offering(route, level=EASY, **first):
    """In a battle of that route."""
    runs = (at_step(1, run=start(seed=seed, level=level, **first)) for seed in range(99))
    return next(engage(r, n) for r in runs for n, o in enumerate(r.offers) if o.route is route)


def resumed(run, player):
    match = opened(run, player)
    match.resume(saved_phases(run))
    return match


def play_on(match, phases=200):
    auto = Auto(match.start.briefing)
    for _ in range(phases):
        if not match.match.result:
            match.resolve(auto.decide(match.match.view(0)))
    return match


@cache
def after_a_stronghold():
    before = engage(start(level=EASY), 1)
    return before, play_on(resumed(before, "You")).match.view(0)


def test_a_seed_gives_the_same_run_and_another_seed_another():
    assert play_run(Plan("easy", 5, NORMAL)) == play_run(Plan("easy", 5, NORMAL))
    assert len({tuple(m.name for m in new_run(seed, NORMAL).squad) for seed in range(5)}) == 5


def test_the_enemy_climbs_autos_stages_to_veteran_or_tactician():
    bots = [rung_at(step, NORMAL).bot for step in range(BATTLES)]
    assert (bots[0], bots[-2:], len(set(bots))) == ("auto:original", ["auto", "veteran"], BATTLES)
    finale = at_step(BATTLES - 1, run=start(level=HARD))
    assert {foe.bot for offer in finale.offers for foe in offer.foes} == {"tactician"}


@pytest.mark.parametrize("level", Difficulty)
def test_every_offer_can_be_deployed_and_fits_the_screen(level):
    for step in range(BATTLES):
        run = at_step(step, run=start(seed=step, level=level))
        rung = rung_at(step, level)
        assert len(run.offers) in (2, 3) and max(len(rung.learned), len(rung.flaw)) <= 78
        for number, offer in enumerate(run.offers):
            assert len(resumed(engage(run, number), "You").update().view.units) == 3
            assert max(len(words.about_route(offer)), 7 + len(words.about_enemy(run, offer))) <= 78


def test_damage_experience_and_salvage_are_carried_into_the_next_battle():
    before, view = after_a_stronghold()
    after = settle(before, view)
    assert after.reports[0].ending is Ending.WON
    assert after.salvage == before.salvage + after.score > before.salvage + before.offer.reward
    assert sum(m.kills for m in after.squad) == len(before.offer.foes)
    assert all(m.experience == m.kills + 1 for m in after.squad)
    units = resumed(engage(after, 0), "You").update().view.units
    assert [u.armor for u in units] == [u.armor for u in view.units]
    assert any(u.armor != u.design.armor for u in units)


@pytest.mark.parametrize(("spare", "is_paid"), [(0, True), (-1, False)])
def test_a_bonus_is_paid_only_if_it_is_met(spare, is_paid):
    before, view = after_a_stronghold()
    offer = replace(before.offer, bonus=Bonus(Feat.SWIFT, view.result.turns + spare, 55))
    earnings = settle(replace(before, offers=(offer, offer)), view).reports[0].earnings
    assert (("bonus", 55) in earnings) == is_paid


def test_a_tank_that_falls_is_a_wreck_after_a_victory_and_lost_after_a_retreat():
    before, view = after_a_stronghold()
    view = replace(view, units=tuple(unit for unit in view.units if unit.id != "1"))
    assert settle(before, view).squad[0].condition is Condition.WRECKED
    fled = settle(before, replace(view, result=replace(view.result, winner=2)))
    assert (fled.squad[0].condition, fled.is_over) == (Condition.LOST, False)
    assert len(scenario_of(engage(fled, 0)).sides[0].units) == len(view.units)
    with pytest.raises(InputError, match="no wreck"):
        workshop.rebuild(fled, 0)


def test_the_run_ends_when_the_whole_squad_falls():
    run = fought(engage(at_step(7), 0), "idle")
    assert (run.is_over, run.is_won, run.offers) == (True, False, ())


def test_a_retreat_earns_nothing_and_strengthens_the_last_enemy():
    before = engage(start(), 0)
    match = play_on(resumed(before, "You"), 3)
    retreat(match)
    after = settle(before, match.match.view(0))
    assert (after.step, after.retreats, after.salvage) == (1, 1, before.salvage)
    assert first_difference(match.replay) is None
    bold, shy = (at_step(BATTLES - 1, e).offers[0].armor for e in (Ending.WON, Ending.RETREATED))
    assert shy == bold + RETREAT_ARMOR * (BATTLES - 1)


def test_a_depot_repairs_the_survivors():
    after = fought(offering(Route.DEPOT, damage=DENTED), "veteran")
    assert [member.damage for member in after.squad] == [Damage()] * 3


def test_the_wave_that_hurt_most_comes_back_last():
    before = offering(Route.SWARM, NORMAL)
    after = fought(before, "auto")
    assert after.memory.wave in [wave.genome for wave in before.offer.waves.waves]
    assert not any(member.kills for member in after.squad)
    (again,) = (
        o for o in offers_for(replace(before, memory=after.memory)) if o.route is Route.SWARM
    )
    last = again.waves.waves[-1]
    assert (last.origin, last.genome) == (Origin.DOMINANT, after.memory.wave)


def test_the_enemy_fields_more_of_what_has_hurt_and_says_so():
    harms = {"Mortar": Harm(600, 2), "Lancer": Harm(100, 2), "Raider": Harm(150, 2)}
    rosters = [drawn([*harms, "Archer"], harms, 3, Random(seed)) for seed in range(100)]
    counts = Counter(name for roster in rosters for name in roster)
    assert counts["Mortar"] > 170 and counts["Archer"] > counts["Lancer"]
    assert all(len(set(roster)) > 1 for roster in rosters)
    run = replace(at_step(4), memory=Memory(harms))
    assert words.about_adaptation(run).startswith("The Mortar has hurt you most")
    assert offers_for(run) != run.offers == offers_for(replace(run, adapts=False))


def test_a_battle_teaches_the_enemy_what_each_design_and_persona_did():
    before = offering(Route.WARBAND, NORMAL)
    after = fought(before, "auto")
    assert set(after.memory.personas) == {foe.bot for foe in before.offer.foes}
    assert sum(h.outings for h in after.memory.designs.values()) == len(before.offer.foes)
    assert sum(h.damage for h in after.memory.designs.values()) > 0


def test_a_repair_goes_as_far_as_the_salvage():
    whole = workshop.repair(start(100, damage=DENTED), 0, 1)
    assert whole.squad[0].damage == Damage()
    assert whole.salvage == 100 - workshop.repair_price(start(damage=DENTED).squad[0])
    partly = workshop.repair(start(5, damage=DENTED), 0)
    assert partly.salvage == 0 < points_in(partly.squad[0].damage) < points_in(DENTED)


def test_a_rebuild_keeps_the_crew_and_a_recruit_starts_anew():
    run = start(condition=Condition.WRECKED, experience=9, knacks=(Knack.ANGLER,), damage=DENTED)
    rebuilt, hired = workshop.rebuild(run, 0), workshop.recruit(run, 0, run.world.tanks[0])
    assert rebuilt.squad[0] == replace(run.squad[0], condition=Condition.READY, damage=Damage())
    assert (hired.squad[0].experience, hired.fallen) == (0, run.squad[:1])
    assert hired.squad[0].name not in [member.name for member in run.squad]
    assert rebuilt.salvage < hired.salvage == run.salvage - workshop.RECRUIT


@pytest.mark.parametrize("kit", Kit)
def test_a_refit_costs_what_it_adds_and_taking_it_off_refunds_nothing(kit):
    run = start(seed=2)
    slot = next(n for n, m in enumerate(run.squad) if kit not in m.blueprint.systems)
    old = run.squad[slot]
    fitted = workshop.refit(run, slot, workshop.with_kit(old.blueprint, kit, run.world.rules))
    rise = fitted.squad[slot].worth - old.worth
    assert rise > 0 and fitted.salvage == run.salvage - rise - workshop.REFIT_FEE
    assert workshop.refit(fitted, slot, old.blueprint).salvage < fitted.salvage


@pytest.mark.parametrize(
    ("salvage", "change", "problem"),
    [
        (30, {"reactor": 100}, "you have 30"),
        (9999, {"reactor": 400}, "at most 1700"),
        (9999, {"weapons": ()}, "needs a weapon"),
        (9999, {"hull": HullType.AERO, "hardpoints": ()}, "Aero"),
    ],
)
def test_a_refit_that_cannot_be_made_says_why(salvage, change, problem):
    run = start(salvage)
    with pytest.raises(InputError, match=problem):
        workshop.refit(run, 0, replace(run.squad[0].blueprint, **change))


def test_a_wounded_tank_that_is_stripped_can_still_take_the_field():
    run = start(damage=Damage(Plating(front=90), chassis=11, reactor=50))
    run = workshop.refit(run, 0, replace(run.squad[0].blueprint, reactor=10, armor=Plating()))
    assert resumed(engage(run, 0), "You").update().view.units[0].mobility > 0
    assert health_of(run.squad[0], run.world.rules) > 0


def test_each_promotion_gives_one_of_two_knacks():
    assert not knacks_offered(start(experience=PROMOTIONS[0] - 1), 0)
    run = start(experience=PROMOTIONS[0])
    first, second = knacks_offered(run, 0)
    run = workshop.promote(run, 0, second)
    assert run.squad[0].knacks == (second,)
    with pytest.raises(InputError):
        workshop.promote(run, 0, first)


@pytest.mark.parametrize("knack", Knack)
def test_every_knack_does_something(knack):
    before, view = after_a_stronghold()
    gifted = replace(before, squad=tuple(replace(m, knacks=(knack,)) for m in before.squad))

    def effects(run):
        after = settle(run, view)
        design = design_of(run.squad[0], run.world.rules)
        return design, after.salvage, [member.damage for member in after.squad]

    assert effects(gifted) != effects(before)


def test_the_usual_policy_spends_and_the_miser_does_not():
    run = start(condition=Condition.LOST)
    spent = prepared(run, Policy())
    assert len(spent.fielded) == 3 and spent.salvage < 400
    assert prepared(run, Policy(spends=False)) == run


@pytest.mark.parametrize("route", [Route.STRONGHOLD, Route.SWARM, Route.WARBAND])
def test_a_saved_battle_goes_on_as_if_it_had_never_stopped(route, tmp_path):
    run = offering(route)
    match = play_on(resumed(run, "You"), 5)
    saved = SavedRun(tmp_path)
    saved.keep(with_phases(run, match))
    again = resumed(read_run(tmp_path), "You")
    assert play_on(again).replay == play_on(match).replay


def test_only_one_window_holds_the_run(tmp_path):
    first = SavedRun(tmp_path)
    with pytest.raises(InputError, match="another window"):
        SavedRun(tmp_path)
    first.keep(start())
    first.close()
    assert SavedRun(tmp_path).run == start()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:500],
        lambda text: text.replace('"offer": 1', '"offer": 7'),
        lambda text: text.replace('"weapons": [', '"weapons": ["ray",', 1),
        lambda text: text.replace('"ready"', '"lost"'),
    ],
)
def test_a_damaged_run_is_set_aside_whole(spoil, tmp_path):
    saved = SavedRun(tmp_path)
    saved.keep(engage(start(), 1))
    saved.close()
    path = tmp_path / "campaign.json"
    path.write_text(text := spoil(path.read_text()))
    saved = SavedRun(tmp_path)
    assert saved.run is None and "campaign.damaged-1.json" in saved.notice
    assert (tmp_path / "campaign.damaged-1.json").read_text() == text


def test_a_run_of_a_later_release_is_left_alone(tmp_path):
    (tmp_path / "campaign.json").write_text('{"format": 2}')
    for _ in range(2):  # the lock is let go
        with pytest.raises(NewerFormat):
            SavedRun(tmp_path)


def test_the_stored_sample_opens_where_it_stood_and_plays_to_its_end(tmp_path):
    run = read_run(shutil.copytree(SAMPLE, tmp_path / "home"))
    stood = json.loads((SAMPLE / "stood.json").read_text())
    match = resumed(run, "You")
    assert {"turn": match.match.turn, "hash": match.match.hash(), "step": run.step} == stood
    run = settle(run, play_on(match).match.view(0))
    while not run.is_over:
        run = fought(engage(prepared(run, Policy()), 0), "auto")
    assert run.step > stood["step"]
