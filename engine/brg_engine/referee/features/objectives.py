"""An objective mode has every feature, and differs from the others only in how it is scored."""

from msgspec.structs import replace

from brg_engine.referee.features import boarding, crates, holding, spawning, statues
from brg_engine.referee.features.layout import Layout, lay_out, sites_of_map
from brg_engine.referee.features.scoring import Scores
from brg_engine.referee.features.turrets import aim_turrets
from brg_engine.referee.mode import ModeDefinition, Stage, Stages
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import SLOTS, State
from brg_engine.referee.tactics import remove_ambushed
from brg_engine.referee.turn import AFTERMATH, FIRE, MOTION
from brg_engine.referee.verdict import note_strength
from brg_engine.rulebook.sites import behind_gates
from brg_engine.types.board import Absent, Board, Site
from brg_engine.types.features import Kind
from brg_engine.types.setup import Mode

_ON_POINTS = ("reached the target, {score}", "was ahead at the limit, {score}")


def objective_mode(
    name: Mode, goal: str, needs: tuple[Kind, ...], opening: Stage, scoring: tuple[Stage, ...]
) -> ModeDefinition:
    """`scoring` ends each turn. The mode's stock map has the mode's name."""
    items = (crates.use_items, crates.open_crates, crates.notice_crates)
    stages = Stages(
        (lay_out, statues.set_up_statues, opening),
        (spawning.note_signals, *MOTION, remove_ambushed, spawning.note_losses, *items, sight),
        (
            *(spawning.note_signals, crates.call_strikes, aim_turrets, *FIRE, *AFTERMATH),
            *(boarding.run_ferries, holding.capture, statues.haul_statues),
            *(spawning.note_losses, spawning.return_units, crates.drop_crate, note_strength),
            *(*scoring, statues.notice_statues, sight),
        ),
    )
    return ModeDefinition(
        name,
        goal,
        name.value,
        stages,
        _ON_POINTS,
        bot="commander",
        needs=needs,
        board=board_for,
        fingerprint=_fingerprint,
        recall=recall,
    )


def board_for(state: State, team: int | None) -> Board:
    """It is built up from what the team may know.

    Public by rule are the score, the objective, and who holds each place. Nothing else is. With no
    team, every site is as it really stands, and there are no orders or absences.
    """
    layout, scores, returns = state.of(Layout), state.of(Scores), state.of(spawning.Returns)
    numbers = state.rules.objectives
    sites = [_as_known(state, team, n) for n in range(len(layout.sites)) if layout.is_in_play(n)]
    waits = {key: turn - state.turn + 1 for key, (turn, _) in returns.due.items()}
    waits.update(dict.fromkeys(state.carried, 0))
    ours = [key for key in sorted(waits) if key // SLOTS == team]
    pings = returns.pings.get(team or 0, [])
    return Board(
        turns_left=max(0, numbers.turns - state.turn + 1),
        sites=tuple([site for site in sites if site]),
        scores=scores.listed(),
        target=scores.target,
        objective=layout.objective,
        absent=tuple([Absent(state.tallies[key].first.id, waits[key]) for key in ours]),
        pings=tuple([at for turn, at in pings if state.turn - turn <= numbers.ping_turns]),
    )


def _as_known(state: State, team: int | None, index: int) -> Site | None:
    layout = state.of(Layout)
    site = layout.sites[index]
    if site.kind is Kind.TURRET:
        return None
    if site.kind is Kind.CRATE:
        dropped = state.of(crates.Crates)
        lying = dropped.lying if team is None else dropped.believed.get(team, set())
        return site if index in lying else None
    if site.kind is Kind.STATUE:
        return site if team is None else state.of(statues.Statues).last_seen[team][index]
    if site.kind is Kind.FERRY and team in (None, site.team):
        key = next((key for key, post in layout.posts.items() if post == index), 0)
        carrier = state.tallies[key].first.id if team and key else None
        return replace(site, crew=len(boarding.aboard(state, index)), carrier=carrier)
    taker, turns = state.of(holding.Captures).takers.get(index, (0, 0))
    rally = state.of(spawning.Returns).rallies.get(team or 0, {}).get(index)
    return replace(site, progress=turns if team in (None, taker) else 0, rally=rally)


def recall(state: State, team: int, board: Board) -> None:
    """Units that are off the field, and other teams' progress and orders, are not on a board."""
    layout, scores = state.of(Layout), state.of(Scores)
    layout.sites = sites_of_map(state)
    layout.origins, layout.objective = list(layout.sites), board.objective
    scores.points, scores.target = {s.team: s.points for s in board.scores}, board.target
    unmatched = list(range(len(layout.sites)))
    for shown in board.sites:
        alike = (n for n in unmatched if layout.sites[n].kind is shown.kind)
        moves, end = shown.kind is Kind.STATUE, len(layout.sites)
        index = next((n for n in alike if moves or layout.sites[n].at == shown.at), end)
        unmatched = [n for n in unmatched if n != index]
        layout.sites[index : index + 1] = [replace(shown, progress=0, age=0, rally=None)]
        if shown.progress:
            state.of(holding.Captures).takers[index] = (team, shown.progress)
        if shown.rally:
            state.of(spawning.Returns).rallies.setdefault(team, {})[index] = shown.rally
        if shown.kind is Kind.CRATE:
            crates.lay_crate(state, index)
        for key, unit in state.units.items():
            if (unit.team, unit.id) == (team, shown.carrier):
                layout.posts[key] = index
    statues.set_up_statues(state, state.last)
    state.ground = behind_gates(state.ground, layout.sites)


def _fingerprint(state: State) -> object:
    """The empty fields are those that release 0.1.0 hashed for every mode with a board."""
    layout, returns = state.of(Layout), state.of(spawning.Returns)
    takers, hauled = state.of(holding.Captures).takers, state.of(statues.Statues).hauled
    places = (layout.sites, takers, hauled, sorted(state.of(crates.Crates).lying), returns.rallies)
    units = (returns.due, list(state.of(boarding.Riders).sites.items()))
    return state.of(Scores).points, layout.objective, places, units, 0, []
