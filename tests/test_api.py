"""`import battlerange`, as a bot's author uses it."""

import re
from pathlib import Path

import pytest

import battlerange as br
from tests.support.processes import brg
from tests.support.scenario import battle, field, own, unit, wall

GUIDE = (Path(__file__).parents[1] / "docs" / "bots/workshop.md").read_text()


def test_the_guide_names_the_whole_api():
    methods = [
        name
        for name in vars(br.Bot)
        if not name.startswith("_") and callable(getattr(br.Bot, name))
    ]
    assert [name for name in (*br.__all__, *methods) if f"`{name}" not in GUIDE] == []


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", GUIDE, re.S))
def test_the_guides_code_runs(tmp_path, code):
    if "play_match" in code:
        exec(code, {})
        return
    (tmp_path / "mine.py").write_text(code)
    done = brg("match", tmp_path / "mine.py", "idle", "--designs=lancer", "--map=arena", "--seed=1")
    assert (done.stderr, "scores 100.0%" in done.stdout) == ("", True)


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
