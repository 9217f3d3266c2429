"""Small hand-placed battles."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE, center_of
from brg_engine.power import rated
from brg_engine.referee.match import Match
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import Resolution
from brg_engine.types.maps import Map, Start
from brg_engine.types.orders import Forward, Order, Orders, Shot
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.views import Phase
from brg_maps.catalog import load_design, load_rules

RULES = load_rules()
SURE_HITS = replace(RULES, fire=replace(RULES.fire, least_chance=100, most_chance=100))
BARE = (0,) * 6


def design(stock, **changes):
    return replace(load_design(stock, RULES, 1000), **changes)


def field(terrain=None, height=None, size=(48, 24)):
    """Flat open ground, apart from the cells given."""

    def grid(cells, default):
        return tuple(
            "".join(str((cells or {}).get((x, y), default)) for x in range(size[0]))
            for y in range(size[1])
        )

    starts = (Start(1, 1, size[1] - 2), Start(2, size[0] - 2, size[1] - 2))
    return Map("Test", grid(terrain, "."), grid(height, 0), starts)


def wall(x, kind="#", rows=range(20)):
    return {(x, y): kind for y in rows}


def unit(team, name, cell, heading=90, **changes):
    return team, name, cell, heading, changes


def battle(*units, on=None, rules=RULES, seed=1, phase=Phase.MOTION, turn=1, squads=False):
    """A match with a seat for each unit, or for each team, and the units placed as given."""
    designs = [design(name) if isinstance(name, str) else name for _, name, *_ in units]
    teams = [team for team, *_ in units]
    if squads:
        seats = [
            Seat(
                f"Team {team}",
                team,
                tuple(d for t, d in zip(teams, designs, strict=True) if t == team),
            )
            for team in dict.fromkeys(teams)
        ]
    else:
        seats = [Seat(f"Seat {n}", team, (designs[n],)) for n, team in enumerate(teams)]
    match = Match(Setup(rules, on or field(), tuple(seats)), seed)
    state = match.state
    for index, (team, _, cell, heading, changes) in enumerate(units):
        key = (team, teams[:index].count(team))
        placed = replace(state.units[key], at=center_of(cell), heading=heading, **changes)
        state.units[key] = rated(placed, rules)
    state.turn, state.phase = turn, phase
    state.leads = {team: {} for team in teams}
    state.last = Resolution()
    sight(state, state.last)
    return match


def own(match, seat):
    return match.view(seat).units[0]


def order(match, seat, *legs, **fields):
    return {seat: Orders((Order(own(match, seat).id, legs=legs, **fields),))}


def fire(match, seat, target="A", mounts=(0,)):
    return order(match, seat, shots=tuple(Shot(mount, target) for mount in mounts))


def forward(ranges):
    return Forward(round(ranges * RANGE))


def events(match, seat, kind):
    return [event for event in match.view(seat).events if isinstance(event, kind)]
