"""Tactician: what it foresees, what it does about it, and that anyone could have written it."""

import ast
import shutil
from collections import Counter
from pathlib import Path

import pytest

import battlerange as br
from brg_auto import tactician
from brg_auto.registry import find_bot
from brg_auto.tactician.bot import Tactician
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.setup import Mode
from brg_lab.game import play, strict
from brg_lab.series import Series, setup_of, two_sides
from brg_maps.catalog import load_map, load_rules, stock_designs
from brg_maps.scenarios import setup_for
from tests.promises.standard import opened
from tests.support.processes import brg
from tests.support.scenario import battle, unit

FOLDER = Path(tactician.__file__).parent


def scenario(rules, sides, mode=Mode.ELIMINATION, on="arena"):
    ruleset = load_rules(rules)
    return Scenario(ruleset, load_map(on), sides, mode, stock_designs(ruleset, 1000))


def duel():
    return battle(unit(1, "gunner", (5, 5)), unit(2, "lancer", (13, 5)))


def play_on(match, bots, turns):
    while match.turn <= turns and not match.result:
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()})


def test_it_imports_only_public_names_and_touches_no_private_member():
    nodes = [node for path in FOLDER.glob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    assert not [node.module for node in imports if node.module.startswith(("brg_", "battlerange."))]
    names = {name.name for node in imports if node.module == "battlerange" for name in node.names}
    assert "Sim" in names and names <= set(br.__all__)
    private = [n for n in nodes if isinstance(n, ast.Attribute) and n.attr.startswith("_")]
    others = {n.attr for n in private if getattr(n.value, "id", "") != "self"}
    assert others <= {"__init__", "_replace"}


def test_a_copy_of_its_folder_is_a_users_bot_that_plays_the_same_game(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "mine")
    flags = "--map=arena", "--rules=blitz", "--seed=4", "--json"
    for bot in ("mine", "expert"):
        assert brg("match", bot, "hard", *flags, f"--replay={bot}.brg", cwd=tmp_path).stderr == ""
    mine, stock = (opened(tmp_path / f"{bot}.brg")["result"] for bot in ("mine", "expert"))
    assert mine == stock and mine["turns"] > 3


def test_it_beats_veteran_in_most_duels():
    wins = [
        br.play_match("tactician", "veteran", map="arena", rules="blitz", seed=seed).winner
        for seed in range(8)
    ]
    assert wins.count(1) >= 6


@pytest.mark.parametrize(("enemy", "way"), [("veteran", "well"), ("idle", "standing")])
def test_it_comes_to_trust_the_stand_in_that_plays_as_the_enemy_does(enemy, way):
    match = duel()
    bots = [Tactician(match.briefing(0)), find_bot(enemy)(match.briefing(1))]
    play_on(match, bots, 4)
    trust = bots[0].replies.trust
    assert trust[way] > sum(trust.values()) / 2


def test_it_works_out_the_enemys_energy_and_rounds_from_the_shots_that_it_sees():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "gunner", (12, 5)))
    bots = [Tactician(match.briefing(0)), br.Veteran(match.briefing(1))]
    play_on(match, bots, 3)
    bots[0].decide(match.view(0))
    guess, (real,) = bots[0].dossier.units["1"], match.view(1).units
    assert guess.mounts[0].rounds < real.design.rounds[0]
    assert (guess.mounts, guess.energy) == (real.mounts, real.energy)


@pytest.mark.parametrize("effort", [20, 64])
def test_its_effort_is_a_count_of_simulations(effort, monkeypatch):
    steps, step, match = Counter(), br.Sim.step, duel()
    monkeypatch.setattr(br.Sim, "step", lambda *args: (steps.update([1]), step(*args)))
    Tactician(match.briefing(0), effort).decide(match.view(0))
    assert effort / 2 < steps[1] <= effort


def test_its_choice_is_mixed_but_follows_from_its_seed_and_comes_with_a_reason():
    match = battle(unit(1, "raider", (5, 5)), unit(2, "gunner", (9, 5)))
    briefings = [match.briefing(0).__replace__(bot_seed=seed) for seed in (1, 1, 2, 3, 4, 5)]
    orders = [Tactician(briefing).decide(match.view(0)).units[0] for briefing in briefings]
    assert orders[0] == orders[1]
    assert len({order.legs for order in orders}) > 2
    assert orders[0].reason.startswith("expects A to ")


@pytest.mark.parametrize("mode", [mode for mode in Mode if not MODES[mode].waves][1:])
def test_its_orders_are_legal_where_there_are_objectives(mode):
    plan = scenario("blitz", two_sides(("a", "b"), 2), mode, MODES[mode].map)
    match = Match(setup_of(Series(plan, 3, 1), 0), 3)
    quick = strict(lambda briefing: Tactician(briefing, 16))
    bots = [quick(match.briefing(0)), br.Commander(match.briefing(1))]
    play_on(match, bots, 14)
    assert match.turn > 5


def test_a_strike_from_a_crate_costs_the_enemy_no_energy():
    match = duel()
    bot, view = Tactician(match.briefing(0)), match.view(0)
    bot.decide(view)
    before = bot.dossier.units["1"]
    bot.dossier.note_shots(view.__replace__(events=(br.Fired("A", "strike", target="1"),)))
    assert bot.dossier.units["1"] == before


def test_it_plays_beside_allies_and_aeros_and_against_two_teams():
    sides = tuple(Side("x", team, squad((), 2)) for team in (1, 1, 2, 3))
    setup = setup_for(scenario("blitz", sides, on="airfield"), 5)
    quick = strict(lambda briefing: Tactician(briefing, 16))
    assert play(setup, 5, [quick, quick, br.Auto, br.Auto]).result.winner == 1
