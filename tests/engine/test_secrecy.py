import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brg_engine.geometry import center_of
from brg_engine.types.events import Destroyed, Fired, Outcome
from brg_engine.types.orders import Turn
from brg_engine.types.units import Facing
from brg_engine.types.views import Contact, Phase
from tests.engine.test_fire import doomed
from tests.support.scenario import (
    BARE,
    SURE_HITS,
    battle,
    design,
    events,
    field,
    fire,
    forward,
    order,
    unit,
    wall,
)

WALLED = field(wall(20, rows=range(21)))


def one_turn(*hidden, loads=None):
    """Everything that team 1 is told in a turn of fighting, with others unseen behind a wall."""
    match = battle(
        unit(1, "lancer", (5, 5)),
        unit(1, "mortar", (3, 9)),
        unit(2, "gunner", (12, 5), 270),
        *hidden,
        on=WALLED,
        turn=10,
    )
    told = [match.view(0), match.view(1)]
    lurker = order(match, 3, Turn(0), forward(1), loads=loads)
    match.resolve(order(match, 0, forward(1)) | order(match, 2, forward(1)) | lurker)
    told += [match.view(0), match.view(1)]
    blind = fire(match, 1, center_of((30, 9)), mounts=(0, 1))
    match.resolve(fire(match, 0, mounts=(0, 1)) | fire(match, 2, mounts=(0, 1)) | blind)
    return msgspec.json.encode([*told, match.view(0), match.view(1)])


BASELINE = one_turn(unit(2, "lancer", (40, 15)))


@pytest.mark.parametrize(
    "changed",
    [
        pytest.param(lambda: one_turn(unit(2, "lancer", (25, 3))), id="place"),
        pytest.param(lambda: one_turn(unit(2, "lancer", (30, 10))), id="under the mortar"),
        pytest.param(lambda: one_turn(doomed(2, (30, 9), 0)), id="killed by the mortar"),
        pytest.param(lambda: one_turn(unit(2, design("lancer", name="X"), (40, 15))), id="name"),
        pytest.param(lambda: one_turn(unit(2, "lancer", (40, 15), armor=BARE)), id="armor"),
        pytest.param(
            lambda: one_turn(unit(2, "raider", (40, 15)), loads=("jump-pack",)), id="resupply"
        ),
        pytest.param(
            lambda: one_turn(*[unit(2, "archer", (40, y)) for y in (5, 7, 9)]), id="number"
        ),
        pytest.param(lambda: one_turn(unit(3, "lancer", (40, 15))), id="team"),
    ],
)
def test_an_unseen_enemy_changes_nothing_that_the_other_team_is_told(changed):
    assert changed() == BASELINE


def test_a_seen_enemy_does_change_it():
    assert one_turn(unit(2, "lancer", (15, 15))) != BASELINE


@given(
    st.integers(22, 47),
    st.integers(1, 18),
    st.integers(0, 359),
    st.sampled_from(["mortar", "stalker"]),
)
def test_wherever_the_unseen_enemy_is(x, y, heading, name):
    assert one_turn(unit(2, name, (x, y), heading)) == BASELINE


def test_an_unseen_mortar_gives_away_only_its_damage_and_the_facing():
    match = battle(
        unit(1, "lancer", (10, 10), 0),
        unit(2, "mortar", (30, 4)),
        on=WALLED,
        rules=SURE_HITS,
        phase=Phase.FIRE,
    )
    match.resolve(fire(match, 1, center_of((10, 10))))
    hit = Fired(target="1", outcome=Outcome.HIT, damage=21, facing=Facing.FRONT_RIGHT)
    assert (match.view(0).events, match.view(0).contacts) == ((hit,), ())
    told = msgspec.json.encode(match.view(0)).decode()
    assert not any(str(secret) in told for secret in (*center_of((30, 4)), "mortar"))


def test_a_teammate_relays_only_a_tag_coordinates_and_the_teams_damage():
    match = battle(
        unit(1, "mortar", (5, 5)),
        unit(1, "lancer", (25, 5)),
        unit(2, "gunner", (30, 5), 270),
        on=WALLED,
        rules=SURE_HITS,
        phase=Phase.FIRE,
    )
    match.resolve(fire(match, 1) | fire(match, 2))
    assert match.view(0).contacts == (Contact("A", center_of((30, 5)), dealt=18),)
    ours, theirs = events(match, 0, Fired)
    assert (ours.attacker, ours.target, ours.damage, ours.facing) == ("2", "A", 18, None)
    assert (theirs.attacker, theirs.weapon, theirs.origin, theirs.target) == (None, None, None, "2")
    assert match.view(1).contacts[0].sighting.design.name == "Gunner"


def test_a_seen_enemys_internals_stay_secret():
    units = (
        unit(1, "lancer", (5, 5)),
        unit(2, "lancer", (9, 5), armor=BARE),
        unit(2, "lancer", (40, 5)),
    )
    match = battle(*units, rules=SURE_HITS, phase=Phase.FIRE)
    match.resolve(fire(match, 0))
    assert events(match, 0, Fired)[0].pierced
    assert not events(match, 0, Fired)[0].internals
    assert events(match, 1, Fired)[0].internals


def test_a_lost_contact_is_remembered_where_it_was_last_seen_and_then_forgotten():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "raider", (34, 5)))
    match.resolve(order(match, 1, forward(4)))
    ages = []
    while match.view(0).contacts:
        (contact,) = match.view(0).contacts
        assert (contact.at, contact.sighting) == (center_of((34, 5)), None)
        ages.append(contact.age)
        match.resolve({})
        match.resolve({})
    assert ages == list(range(1, 11))


def test_a_destroyed_seat_watches_through_its_teammates():
    match = battle(
        doomed(1, (5, 5), 90),
        unit(1, "lancer", (25, 5)),
        unit(2, "lancer", (9, 5), 270),
        unit(2, "lancer", (30, 5)),
        on=WALLED,
        rules=SURE_HITS,
        phase=Phase.FIRE,
    )
    match.resolve(fire(match, 2))
    assert events(match, 0, Destroyed) == [Destroyed("1", center_of((5, 5)))]
    assert match.view(0).units == ()
    assert match.view(0).contacts == match.view(1).contacts
    assert match.active_seats() == [1, 2, 3]


def test_in_a_free_for_all_each_seat_has_its_own_tags_and_no_allies():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (9, 5)), unit(3, "lancer", (14, 5)))
    for seat, others in enumerate([(2, 3), (1, 3), (2, 1)]):
        view = match.view(seat)
        assert [(c.id, c.sighting.team) for c in view.contacts] == list(
            zip("AB", others, strict=True)
        )
        assert (view.units[0].id, view.allies) == ("1", ())


def test_a_briefing_holds_no_seed_but_the_seats_own():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (9, 5)), seed=2**100 + 7)
    one, other = match.briefing(0), match.briefing(1)
    told = msgspec.json.encode(one).decode()
    assert not any(str(secret) in told for secret in (match.seed, match.state.dice, other.bot_seed))


def test_an_unseen_enemy_does_not_take_a_mortar_round_from_a_seen_one():
    def told(hidden_at):
        units = unit(1, "mortar", (5, 5)), unit(2, "lancer", (25, 5)), unit(2, "stalker", hidden_at)
        match = battle(*units, phase=Phase.FIRE)
        match.resolve(fire(match, 0, center_of((26, 5))))
        return match.view(0)

    assert told((26, 5)) == told((40, 20))
