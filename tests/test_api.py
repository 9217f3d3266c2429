"""`import battlerange`, as a bot's author uses it."""

import pytest

import battlerange as br
from tests.support.processes import brg
from tests.support.scenario import battle, field, own, unit, wall


def test_a_class_plays_as_the_same_bot_would_by_name(tmp_path):
    options = {"units": 2, "map": "random", "seed": 5}
    result = br.play_match(br.Veteran, br.Auto, replay=tmp_path / "game.brg", **options)
    assert result == br.play_match("veteran", "auto", **options)
    assert brg("replay", "--verify", tmp_path / "game.brg").returncode == 0


def test_a_class_that_gives_an_illegal_order_raises_in_its_authors_process():
    class Wrong(br.Bot):
        def plan_fire(self, unit, view):
            return br.Order(unit.id, shots=(br.Shot(0, "Z"),))

    with pytest.raises(br.InputError, match="turn 1, fire phase: 'Z' is not a contact"):
        br.play_match(Wrong, "idle")


@pytest.mark.parametrize("design", ["lancer", "hawk"])
def test_the_helpers_agree_with_what_happens(design):
    match = battle(
        unit(1, design, (5, 5)), unit(2, "lancer", (12, 9)), on=field(wall(7, rows=range(5)))
    )
    bot, me, (enemy,) = br.Bot(match.briefing(0)), own(match, 0), match.view(0).contacts
    legs = bot.legs_to(me, enemy.at, face=enemy.at)
    expected = bot.after(me, legs)
    match.resolve({0: br.Orders((br.Order(me.id, legs),))})
    me, (enemy,) = own(match, 0), match.view(0).contacts
    assert (me.at, me.heading, me.energy) == (expected.at, expected.heading, expected.energy)
    shots = bot.shots_at(me, [enemy])
    match.check(0, br.Orders((br.Order(me.id, shots=shots),)))
    assert len(shots) == 2 and bot.hit_chance(me, 0, enemy) > 0 == bot.hit_chance(me, 9, enemy)
    assert not bot.can_see((5 * br.RANGE, 0), (9 * br.RANGE, 0))
