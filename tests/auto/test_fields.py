from functools import partial
from random import Random

import pytest

from brg_auto.bot_file import BotFile, bot_file_text, parse_bot_file
from brg_auto.fields.bot import Fields, type_of
from brg_auto.fields.forces import Body, Influence, decode, gene_count, weakest_spot
from brg_auto.registry import find_bot
from brg_auto.tuning import Genome
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, bearing, center_of, distance, swing
from brg_engine.match import Match
from brg_engine.rulebook.driving import follow
from brg_engine.types.maps import Map, Start
from brg_engine.types.setup import Seat, Setup
from brg_lab.game import play, strict
from brg_maps.document import read_document
from tests.support.scenario import RULES, battle, design, unit

LANCER = type_of(RULES, design("lancer"))
PLACE, FRIEND_DISTANCE, ENEMY_DISTANCE = 5, 7, 19  # where their genes begin, for one type


def genome(*strong):
    """Every field is off, but for those that are given, which do not change with x."""
    genes = [0.0, 0.5] * 16
    genes = [0.0] * 5 + genes[: gene_count(1) - 5]
    for index in strong:
        genes[index] = 1.0
    return Genome((LANCER,), tuple(genes))


def moved(tuning, *others):
    match = battle(unit(1, "lancer", (20, 10)), *others)
    view = match.view(0)
    (order,) = Fields(match.briefing(0), tuning).decide(view).units
    return follow(match.state.ground, view.units[0], order.legs)


def test_the_genome_is_as_long_as_the_papers():
    assert (gene_count(1), gene_count(2)) == (31, 106)


@pytest.mark.parametrize("types", [1, 2, 3, 5])
def test_every_gene_counts_for_any_number_of_types(types):
    genes = [0.5] * gene_count(types)
    plain = decode(genes, types)
    for index in range(len(genes)):
        assert decode([*genes[:index], 0.9, *genes[index + 1 :]], types) != plain


def test_fields_attract_and_repel_and_the_unit_still_faces_the_enemy():
    enemy, friend = unit(2, "lancer", (30, 10)), unit(1, "lancer", (20, 16))
    assert moved(genome(), enemy).at == center_of((20, 10))
    assert moved(genome(PLACE), enemy).at[0] > 23 * RANGE
    assert moved(genome(FRIEND_DISTANCE), enemy, friend).at[1] > 12 * RANGE
    repelled = moved(genome(ENEMY_DISTANCE + 2), enemy)
    assert repelled.at[0] < 19 * RANGE
    assert abs(swing(repelled.heading, bearing(repelled.at, center_of((30, 10))))) < 5


def test_the_influence_map_picks_the_enemys_weakest_spot():
    def enemy(name, x, health=1.0):
        return Body(name, center_of((x, 5)), 0, health, 1.0)

    enemies = [enemy("A", 4), enemy("B", 8, health=0.1), enemy("C", 30)]
    assert weakest_spot(Influence(1, 0, 0, 2, 0.5), enemies).id == "C"
    assert weakest_spot(Influence(0, 1, 0, 0, 0.5), enemies).id == "B"


@pytest.mark.parametrize("bot", ["fields:attack", "fields:balanced", "fields:evasive", "huddlers"])
def test_bots_out_of_sight_in_opposite_corners_search_and_meet(bot):
    make = partial(Fields, tuning=genome(FRIEND_DISTANCE)) if bot == "huddlers" else find_bot(bot)
    field = Map("Wide", ("." * 80,) * 60, ("0" * 80,) * 60, (Start(1, 2, 2), Start(2, 77, 57)))
    seats = tuple(Seat("x", team, (design("lancer"),) * 4) for team in (1, 2))
    match = Match(Setup(RULES, field, seats), 1)
    bots = [make(match.briefing(seat)) for seat in (0, 1)]
    assert not match.view(0).contacts
    while not match.view(0).contacts:
        assert match.turn < 12
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in (0, 1)})
    assert min(distance(u.at, center_of((2, 2))) for u in match.view(0).units) > 20 * RANGE


def test_any_genome_gives_legal_orders_for_any_roster():
    rng, roster = Random(1), tuple(map(design, ("mortar", "hawk", "stalker", "sentry")))
    setup = battle(
        *(unit(t, d, (10 * t, 5 + n)) for t in (1, 2) for n, d in enumerate(roster)), squads=True
    ).setup
    for seed in range(4):
        genes = tuple(rng.choice((0.0, 1.0, rng.random())) for _ in range(gene_count(1)))
        make = strict(partial(Fields, tuning=Genome((LANCER,), genes)))
        assert play(setup, seed, [make, make]).result.turns > 1


def test_a_genome_survives_its_file_and_a_short_one_is_refused(tmp_path):
    path, file = tmp_path / "bot.toml", BotFile("fields", "Mine", genome(PLACE))
    path.write_text(bot_file_text(file))
    assert parse_bot_file(read_document(path)) == file
    path.write_text(bot_file_text(file).replace("0.5,", "", 1))
    with pytest.raises(InputError, match=r"bot\.toml.*take 31 genes, not 30"):
        find_bot(str(path))
