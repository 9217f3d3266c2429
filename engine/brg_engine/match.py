"""A match: views out, orders in, one phase at a time."""

from collections.abc import Mapping
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from brg_engine.editions import LATEST
from brg_engine.errors import IllegalOrder, InputError
from brg_engine.modes import MODES
from brg_engine.referee.deployment import deploy
from brg_engine.referee.disclosure import all_events, view_for
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import Resolution, State
from brg_engine.referee.turn import resolve
from brg_engine.referee.verdict import conclude, note_strength
from brg_engine.rulebook.ground import Ground, ground_for
from brg_engine.rulebook.legality import check_orders
from brg_engine.seeds import derive
from brg_engine.types.orders import Orders
from brg_engine.types.records import Frame, Scene, TeamSight
from brg_engine.types.setup import Setup
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Phase, Result, Stoppage, View


def _ground(setup: Setup, seed: int) -> Ground:
    """Where several places are equally near to the map's center, the seed picks its middle."""
    ground = ground_for(setup.map, setup.rules, setup.edition)
    if not ground.fair_ties:
        return ground
    return ground.centered_on(ground.middles[derive(seed, "middle") % len(ground.middles)])


def hashed_fields(key: int, u: Unit) -> object:
    """They are named one by one, so that a new field leaves old matches' hashes alone."""
    fields = (
        (key, u.at, u.heading, u.armor, u.energy, u.repair_stock, u.moved, u.fired, u.dust),
        (u.chassis, u.control, u.life_support, u.reactor, u.battery, u.altitude, u.item),
        [(mount.points, mount.rounds) for mount in u.mounts],
        [(point.points, point.load, point.next_load) for point in u.hardpoints],
    )
    return (*fields, u.tactic) if u.tactic else fields


class Match:
    def __init__(self, setup: Setup, seed: int) -> None:
        """Raises InputError if the seats cannot be deployed, or the map does not suit the mode."""
        if setup.edition > LATEST:
            raise InputError(
                f"it is played by edition {setup.edition} of the rules, and this version of "
                f"Battle Range knows up to edition {LATEST}; upgrade"
            )
        self.setup = setup
        self.seed = seed
        self.state = State(setup, _ground(setup, seed), str(derive(seed, "dice")))
        self.mode = MODES[setup.mode]
        self._views: dict[int, View] = {}
        deploy(self.state)
        self.mode.check(setup.map, self.state.teams)
        for stage in (*self.mode.stages.opening, sight, note_strength):
            stage(self.state, self.state.last)

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def result(self) -> Result | None:
        return self.state.result

    def active_seats(self) -> list[int]:
        return self.state.active_seats()

    def briefing(self, seat: int) -> Briefing:
        setup = self.setup
        team = setup.seats[seat].team
        slot = sum([len(other.designs) for other in setup.seats[:seat] if other.team == team])
        bot_seed = derive(self.seed, "bot", team, slot) % 2**53  # exact in any JSON reader
        waves = setup.gauntlet and setup.gauntlet.known_to(team)
        middle = self.state.ground.middle
        return Briefing(
            setup.rules, setup.map, setup.mode, seat, team, bot_seed, waves, setup.edition, middle
        )

    def view(self, seat: int) -> View:
        if seat not in self._views:
            self._views[seat] = view_for(self.state, self.mode, self.setup.seats[seat].team, seat)
        return self._views[seat]

    def check(self, seat: int, orders: Orders) -> None:
        """Raises IllegalOrder."""
        check_orders(self.setup.rules, self.view(seat), orders)

    def resolve(self, orders: Mapping[int, Orders]) -> None:
        """Plays one phase. A seat whose orders are missing or illegal holds."""
        legal = {}
        for seat, sealed in orders.items():
            try:
                self.check(seat, sealed)
                legal[seat] = sealed
            except IllegalOrder:
                continue
        resolve(self.state, self.mode.stages, legal)
        self._views = {}

    def stop(self, stoppage: Stoppage, winner: int | None) -> None:
        """Ends the match where it stands."""
        state = self.state
        board = self.mode.board(state, None)
        conclude(state, winner, False, board.scores if board else (), self.mode.records(state))
        assert state.result is not None
        state.result = replace(state.result, stoppage=stoppage)
        state.phase, state.last, self._views = Phase.OVER, Resolution(state.sees), {}

    def record(self, orders: Mapping[int, Orders]) -> Frame:
        """Resolves the phase, and returns what a replay keeps of it."""
        turn, phase = self.turn, self.phase
        self.resolve(orders)
        return Frame(turn, phase, dict(sorted(orders.items())), self.scene())

    def scene(self) -> Scene:
        state = self.state
        views = {team: view_for(state, self.mode, team, None) for team in state.teams}
        return Scene(
            units=tuple(state.units.values()),
            events=all_events(state),
            field=next(iter(views.values())).field,
            teams=tuple(
                TeamSight(t, v.contacts, v.team_target, v.events, v.board) for t, v in views.items()
            ),
            hash=self.hash(),
            board=self.mode.board(state, None),
            drop=self.mode.drop(state),
        )

    def hash(self) -> str:
        units = [hashed_fields(key, unit) for key, unit in self.state.units.items()]
        encoded = msgspec.json.encode(
            (self.turn, self.phase, units, self.mode.fingerprint(self.state))
        )
        return blake2b(encoded, digest_size=8).hexdigest()
