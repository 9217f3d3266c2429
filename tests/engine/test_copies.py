"""States that are copied, or built from a view, and then played on."""

import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from brg_auto.hive.breeding import first_generation
from brg_auto.registry import find_bot
from brg_engine.guesses import likely_unit, state_from_view
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.referee.disclosure import view_for
from brg_engine.referee.state import key_for
from brg_engine.referee.turn import resolve
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.setup import Mode
from brg_maps.catalog import load_map
from brg_maps.scenarios import setup_for
from tests.engine.test_properties import POOL
from tests.support.effort import examples
from tests.support.scenario import RULES, battle, design, forward, order, unit


class Game:
    """A match of this mode between stock bots, some phases in."""

    def __init__(self, mode, seed, phases):
        teams = (1,) if MODES[mode].waves else (1, 2)
        sides = tuple(Side("x", team, squad((), 3)) for team in teams)
        scenario = Scenario(RULES, load_map(MODES[mode].map), sides, mode, POOL)
        self.match = Match(setup_for(scenario, seed, first_generation(Random(seed))), seed)
        names = "easy", "hive" if MODES[mode].waves else "easy"
        self.bots = [find_bot(name)(self.match.briefing(n)) for n, name in enumerate(names)]
        self.play_on(self.match.state, phases)

    def play_on(self, state, phases):
        """Gives the orders of each phase."""
        mode, given = self.match.mode, []
        while len(given) < phases and not state.result:
            views = [view_for(state, mode, n + 1, n) for n in (0, 1)]
            given.append({n: self.bots[n].decide(v) for n, v in enumerate(views) if v.units})
            resolve(state, mode.stages, given[-1])
        return given


def contents(state):
    """Everything but the grounds, whose caches fill."""
    held = {name: value for name, value in vars(state).items() if name not in ("ground", "last")}
    return pickle.dumps(held), state.ground, state.last


@pytest.mark.parametrize("mode", Mode)
@examples(3)
@given(seed=st.integers(0, 2**32), phases=st.integers(0, 40))
def test_playing_on_a_copy_never_changes_the_original_and_gives_the_same_game(mode, seed, phases):
    game = Game(mode, seed, phases)
    state, before = game.match.state, contents(game.match.state)
    twin = state.copy()
    assert vars(twin) == vars(state)
    orders = game.play_on(twin, 16)
    assert contents(state) == before
    for sealed in orders:
        resolve(state, game.match.mode.stages, sealed)
    views = [view_for(each, game.match.mode, 1, None) for each in (state, twin)]
    assert (state.units, views[0]) == (twin.units, views[1])


def guessed(match, seat=0, **more):
    briefing, view = match.briefing(seat), match.view(seat)
    guesses = {c.id: likely_unit(briefing, c, design("lancer")) for c in view.contacts if not c.age}
    return state_from_view(briefing, view, guesses, **more)


@pytest.mark.parametrize("phases", [16, 33])
@pytest.mark.parametrize("mode", Mode)
def test_a_state_built_from_a_view_gives_that_view_again_and_can_be_played_on(mode, phases):
    game = Game(mode, 5, phases)
    state, real = guessed(game.match), game.match.view(0)
    again = view_for(state, game.match.mode, 1, 0)

    def shown(view):
        contacts = [(c.id, c.at, c.sighting.armor) for c in view.contacts if c.sighting]
        sites = view.board and [replace(site, age=0) for site in view.board.sites]
        board = view.board and replace(view.board, sites=(), absent=())
        return view.turn, view.phase, view.units, view.field, contacts, board, sites

    assert shown(again) == shown(real)
    assert game.play_on(state, 10) and (state.result or state.turn > real.turn)


def test_a_move_comes_out_on_a_guessed_state_as_it_does_in_the_match():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "gunner", (7, 5), 270))
    state, orders = guessed(match), order(match, 0, forward(3))
    resolve(state, match.mode.stages, orders)
    match.resolve(orders)
    assert state.units[key_for(1, 0)] == match.view(0).units[0]
    assert view_for(state, match.mode, 1, 0).events == match.view(0).events


def test_neither_a_hidden_enemy_nor_the_dice_reach_a_guessed_state():
    def built(seed, hidden):
        units = unit(1, "lancer", (2, 2)), unit(2, "gunner", (8, 2)), unit(2, *hidden)
        state = guessed(battle(*units, seed=seed))
        return state.units, state.known, state.dice

    assert built(1, ("mortar", (47, 23))) == built(2, ("raider", (46, 22)))
