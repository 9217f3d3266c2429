"""The battle that each set of flags of `brg play` sets up."""

import pytest

from battlerange.cli import app
from battlerange.interactive import client, solo
from brg_maps.catalog import BLITZ, load_rules
from brg_maps.catalog import MIXED_SQUAD as MIXED
from tests.support.processes import brg, one_line_error
from tests.support.rulesets import BOTH_PRICES, keep_dear_and_mine


@pytest.fixture
def set_up(monkeypatch):
    """Runs the command up to the moment at which it would start its server."""
    games = []
    monkeypatch.setattr(client, "require_terminal", lambda: None)
    monkeypatch.setattr(client, "run_game", games.append)
    monkeypatch.setattr(solo, "started", lambda game, files, _: (game, files))

    def run(*flags):
        app(["play", *flags], standalone_mode=False)
        game, files = games.pop()
        squad = tuple(design.name.lower() for design in (game.design, *game.squadmates))
        teams = [team for team, _ in game.bots]
        shape = squad, game.options.units, teams.count(1), teams.count(2)
        return shape, load_rules(str(files["rules"]))

    return run


@pytest.mark.parametrize(
    ("flags", "squad", "units", "allies", "enemies"),
    [
        ("", MIXED[:3], 3, 0, 1),
        ("--map=town --bot=hard --seed=1", MIXED[:3], 3, 0, 1),
        ("--design=gunner,hawk", ("gunner", "hawk"), 2, 0, 1),
        ("--design=gunner,hawk --enemies=1", ("gunner", "hawk"), 2, 2, 1),
        ("--units=3", MIXED[:3], 3, 2, 3),
        # These mean what they did in release 0.1.0.
        ("--design=lancer", ("lancer",), 1, 2, 3),
        ("--units=1", ("lancer",), 1, 2, 3),
        ("--enemies=3", ("lancer",), 1, 2, 3),
        ("--allies=0", ("lancer",), 1, 0, 3),
        ("--design=raider --units=3", ("raider",), 3, 2, 3),
        ("--mode=gauntlet", ("lancer",), 1, 0, 0),
    ],
)
def test_the_flags_give_the_squad_and_the_sides(set_up, flags, squad, units, allies, enemies):
    assert set_up(*flags.split()) == ((squad, units, allies, enemies), load_rules(BLITZ))


def test_a_design_that_the_rules_price_higher_gets_both_prices_and_two_ways_on(set_up, home):
    path = keep_dear_and_mine(home)
    before = path.read_bytes()
    remedy = "change it in `brg hangar`, or play with --rules standard"
    assert f"{BOTH_PRICES}; {remedy}" in one_line_error(
        brg("play", "--design=mine", "--rules=dear")
    )
    assert set_up("--design=mine", "--rules=standard") == ((("mine",), 1, 2, 3), load_rules())
    assert path.read_bytes() == before


def test_the_mixed_squad_leaves_out_what_a_users_rules_do(set_up, home):
    keep_dear_and_mine(home)
    (squad, units, *_), _ = set_up("--rules=dear")
    assert units == 3 and squad and "lancer" not in squad


def test_a_squad_with_too_many_aeros_is_refused(set_up):
    error = one_line_error(brg("play", "--design=hawk", "--units=9"))
    assert "yours would have 9" in error and "--rules standard" in error
    assert set_up("--design=hawk", "--units=9", "--rules=standard")[0] == (("hawk",), 9, 2, 3)
