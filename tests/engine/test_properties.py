import ast
from pathlib import Path

import msgspec
from hypothesis import given
from hypothesis import strategies as st

import brg_engine
from brg_auto.auto import Auto
from brg_engine.geometry import RANGE, distance
from brg_engine.match import Match
from brg_engine.referee.damage import internals, is_destroyed
from brg_engine.rulebook.driving import follow
from brg_engine.types.orders import Fly, Forward, Jump, Order, Orders, Reverse, Shot, Turn
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.views import Phase, View
from brg_lab.game import play
from brg_maps.catalog import load_map, load_rules, stock_designs, stock_names
from brg_maps.scenarios import dealt
from tests.support.effort import examples

RULES = load_rules()
POOL = stock_designs(RULES, 1000)
MAPS = [load_map(name) for name in stock_names("map")]
seeds = st.integers(0, 2**128 - 1)


def setup_for(seed, teams=(1, 2), units=2, aeros=0):
    seats = [
        Seat("x", team, tuple(dealt(POOL, seed + n, slot, aeros) for slot in range(units)))
        for n, team in enumerate(teams)
    ]
    return Setup(RULES, MAPS[seed % len(MAPS)], tuple(seats))


def wild_orders(rng, view):
    """Anything at all, including values that decoding would have refused."""

    def number():
        return rng.choice([0, -1, 10**9, rng.randrange(-400, 4000), rng.randrange(360)])

    def leg(flying):
        driven = [Turn(number()), Forward(number()), Reverse(number()), Jump(number(), number())]
        return rng.choice([*driven, *[Fly(number(), number(), number())] * 2 * flying])

    def shot():
        return Shot(rng.randrange(-1, 4), rng.choice(["A", "B", "1", "", (number(), number())]))

    def one(unit):
        moving = (view.phase is Phase.MOTION) != (rng.random() < 0.1)
        return Order(
            unit.id if rng.random() < 0.9 else rng.choice(["1", "9", "A", ""]),
            legs=tuple(
                leg(unit.design.flies or rng.random() < 0.1)
                for _ in range(rng.choice([1, 2, 4, 20]) * moving)
            ),
            shots=tuple(shot() for _ in range(rng.randrange(3) * (not moving))),
            loads=rng.choice([None] * 6 + [(), ("jump-pack",), ("aa-missile",), ("soup",)]),
        )

    return Orders(tuple(one(unit) for unit in view.units), rng.choice([None] * 8 + ["A", "Z"]))


def assert_valid(match, before):
    state = match.state
    assert state.units.keys() <= before.keys()
    for key, unit in state.units.items():
        design = unit.design
        assert design.flies or state.ground.can_stand(unit.at)
        assert design.flies == (0 < unit.altitude <= RULES.flight.ceiling * RANGE)
        assert not is_destroyed(unit)
        assert distance(unit.at, before[key].at) <= (51 if design.flies else 13) * RANGE
        assert all(0 <= left <= full for left, full in zip(unit.armor, design.armor, strict=True))
        assert all(0 <= part.points <= part.size for part in internals(unit, RULES))
        assert all(
            0 <= m.rounds <= full for m, full in zip(unit.mounts, design.rounds, strict=True)
        )
        assert 0 <= unit.energy <= unit.reactor + unit.battery
        assert 0 <= unit.mobility <= (50 if design.flies else 4) * RANGE
        assert 0 <= unit.repair_stock <= before[key].repair_stock
    for seat in range(len(match.setup.seats)):
        view = match.view(seat)  # decoding checks every bound, and refuses floats
        assert msgspec.json.decode(msgspec.json.encode(view), type=View) == view


@examples(8)
@given(seeds, st.randoms(use_true_random=True), st.sampled_from([(1, 2), (1, 1, 2, 2), (1, 2, 3)]))
def test_any_orders_leave_a_valid_state(seed, rng, teams):
    """Auto gives half the orders, to bring about the fighting that random ones never would."""
    match = Match(setup_for(seed, teams, aeros=(0, 2, 0, 1, 2)[seed % 5]), seed)
    bots = [Auto(match.briefing(seat)) for seat in range(len(teams))]
    while not match.result:
        before = dict(match.state.units)
        views = {seat: match.view(seat) for seat in match.active_seats()}
        match.resolve(
            {
                s: bots[s].decide(v) if rng.random() < 0.5 else wild_orders(rng, v)
                for s, v in views.items()
            }
        )
        assert_valid(match, before)
    assert match.result.turns <= RULES.turn_limit


@examples(8)
@given(seeds)
def test_a_seed_always_gives_the_same_game_whatever_the_order_of_arrival(seed):
    setup = setup_for(seed, (1, 2, 2), units=1 + seed % 2, aeros=2)
    first, second = (play(setup, seed, [Auto] * 3, record=True).replay for _ in range(2))
    assert first == second
    match = Match(setup, seed)
    for frame in first.frames:
        assert match.record(dict(reversed(frame.orders.items()))) == frame


def test_another_seed_gives_another_game():
    games = [play(setup_for(0), seed, [Auto] * 2, record=True).replay for seed in range(5)]
    assert len({game.frames[-1].after.hash for game in games}) == 5


@given(seeds, st.randoms(use_true_random=True))
def test_the_legs_that_a_track_records_lead_to_the_same_place(seed, rng):
    match = Match(setup_for(seed), seed)
    ground, view = match.state.ground, match.view(0)
    for _ in range(20):
        wished = follow(ground, view.units[0], wild_orders(rng, view).units[0].legs)
        done = follow(ground, view.units[0], wished.legs)
        assert (done.at, done.heading, done.mobility) == (
            wished.at,
            wished.heading,
            wished.mobility,
        )


def test_the_engine_has_no_floats():
    files = list(Path(brg_engine.__file__).parent.rglob("*.py"))
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    assert len(files) > 10
    assert not [node for node in nodes if isinstance(node, ast.Div)]
    assert not [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, float)]
