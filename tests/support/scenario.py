"""Small staged battles. Their rules and designs are frozen copies, which balancing leaves alone."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from brg_engine.geometry import RANGE, center_of
from brg_engine.match import Match
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import key_for
from brg_engine.rulebook.designs import price
from brg_engine.rulebook.power import rated
from brg_engine.types.features import Feature, Kind, Marker, Objective
from brg_engine.types.maps import Map, Start
from brg_engine.types.orders import Forward, Order, Orders, Shot
from brg_engine.types.setup import Mode, Seat, Setup
from brg_engine.types.views import Phase
from brg_maps.catalog import load_blueprint, load_rules

HERE = Path(__file__).parent
RULES = load_rules(str(HERE.parent / "samples" / "v1" / "ruleset.toml"))
SURE_HITS = replace(RULES, fire=replace(RULES.fire, least_chance=100, most_chance=100))
BARE = (0,) * 6


@cache
def blueprint(name):
    return load_blueprint(str(HERE / "designs" / f"{name}.toml"))


@cache
def _priced(stock):
    return price(blueprint(stock), RULES)


def design(stock, **changes):
    return replace(_priced(stock), **changes)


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


def feature(kind, cell, to=(None, None), **fields):
    return Feature(kind=Kind(kind), x=cell[0], y=cell[1], to_x=to[0], to_y=to[1], **fields)


def objective(name, *cells, opens=()):
    return Objective(name, tuple(Marker(*cell) for cell in cells), opens)


def placing(*features, on=None, objectives=()):
    return replace(on or field(), features=features, objectives=objectives)


def battle(
    *units,
    on=None,
    rules=RULES,
    seed=1,
    phase=Phase.MOTION,
    turn=1,
    squads=False,
    mode="elimination",
):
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
    match = Match(Setup(rules, on or field(), tuple(seats), Mode(mode)), seed)
    state = match.state
    for index, (team, _, cell, heading, changes) in enumerate(units):
        key = key_for(team, teams[:index].count(team))
        placed, at = state.units[key], center_of(cell)
        changes = dict(changes)
        altitude = changes.pop("altitude", placed.altitude)
        run = ((*at, altitude),) if placed.run else ()
        placed = replace(placed, at=at, heading=heading, run=run, **changes)
        state.units[key] = rated(placed, rules)
    state.turn, state.phase = turn, phase
    state.known = {team: {} for team in teams}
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


def wait(match, turns=1):
    """Everyone holds."""
    for _ in range(2 * turns):
        if match.result is None:
            match.resolve({})


def sites(match, seat, kind):
    return [site for site in match.view(seat).board.sites if site.kind == kind]
