"""Keys, palettes, ASCII mode, animation and hints."""

import pytest
from msgspec.structs import replace
from rich.color import ColorType

from brg_engine.errors import InputError
from brg_engine.geometry import cell_of
from brg_engine.types.views import Phase
from brg_maps.catalog import load_rules
from brg_tui.model.hints import Hints
from brg_tui.profile.commands import COMMANDS, key_of, rebound
from brg_tui.profile.preferences import Preferences
from tests.support.client import (
    duel,
    hangar,
    menu,
    preferences,
    profile,
    remember,
)
from tests.support.live import until
from tests.support.scenario import RULES, SURE_HITS, battle, fire, unit
from tests.tui.test_previews import client_of, update


def color_types(player):
    styles = [s.style for strip in player.app.screen._compositor.render_strips() for s in strip]
    return {c.type for style in styles if style for c in (style.color, style.bgcolor) if c}


async def test_a_remapped_key_works_in_battle_and_the_screen_names_it(tmp_path):
    async with menu() as player:
        await player.choose("Settings", "enter")
        await player.choose("Cursor right", "enter", "l")
        await player.choose("Ask Auto", "enter", "g")
    async with duel(tmp_path) as player:
        await player.sees("[g] asks Auto")
        await player.sees("Face  g Auto  j Jump")
        x, y = cell_of(player.battle.unit.at)
        await player.press("a", "l", "l")
        assert (player.plan.goal, player.plan.proposal) == ((x + 2, y), None)
        await player.press("right")  # it was swapped with the log's key
        await player.sees("Nothing has happened yet")


def test_remapping_leaves_every_command_a_key_of_its_own():
    keys = {}
    for name, key in (("jump", "a"), ("commit", "space"), ("hold", "j"), ("jump", "j")):
        keys = rebound(keys, name, key)
        assert key_of(name, keys) == key
        assert len({key_of(other, keys) for other in COMMANDS}) == len(COMMANDS)


@pytest.mark.parametrize(
    ("palette", "allowed"),
    [
        ("256 colors", {ColorType.EIGHT_BIT, ColorType.STANDARD}),
        ("color-blind", {ColorType.EIGHT_BIT, ColorType.STANDARD}),
        ("16 colors", {ColorType.STANDARD}),
        ("no color", set()),
    ],
)
async def test_a_palette_chosen_in_battle_applies_to_the_whole_screen(tmp_path, palette, allowed):
    async with duel(tmp_path) as player:
        assert ColorType.TRUECOLOR in color_types(player)
        await player.press("o")
        await player.sees("‹ automatic ›")
        while f"‹ {palette} ›" not in player.text:
            await player.press("right")
        await player.press("q")
        await player.sees("Turn 1")
        await until(lambda: color_types(player) - {ColorType.DEFAULT} <= allowed)
    assert preferences().palette == palette


async def test_no_color_is_heeded_unless_a_palette_was_chosen(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with menu() as player:
        await player.sees("Play")
        assert color_types(player) <= {ColorType.DEFAULT}
    remember(palette="true color")
    async with menu() as player:
        await player.sees("Play")
        assert ColorType.TRUECOLOR in color_types(player)


async def test_ascii_mode_draws_nothing_else(tmp_path):
    remember(ascii=True)
    brief = replace(load_rules(), turn_limit=2)
    async with hangar(size=(140, 42)) as player:
        for keys, shown in (("", "Hangar"), ("c", "Reactor"), ("qq", "Tutorial")):
            await player.press(*keys)
            await player.sees(shown)
            assert player.text.isascii()
    async with duel(tmp_path, design="hawk", size=(140, 42), rules=brief) as player:
        for keys, shown in (("a", "Speed"), ("z", "Speed"), ("?", "The idea"), ("qo", "Palette")):
            await player.press(*keys)
            await player.sees(shown)
            assert player.text.isascii()
        await player.press("q")
        await player.play_to_the_end()
        await player.sees("Strength by turn")
        await player.sees("Hits")
        assert player.text.isascii()


@pytest.mark.parametrize(("speed", "ticks"), [(0.5, 8), (1, 4), (2, 2), (0, 1)])
def test_animation_speed(speed, ticks):
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (40, 5)))
    client = client_of(match)
    chosen = Preferences(animation=speed)
    match.resolve({})
    client.hear(update(match))
    assert sum(client.tick(chosen.played_in(0.101)) for _ in range(20)) == ticks


def hint_for(view):
    hints = Hints(profile(), RULES)
    hints.follow(view)
    return hints.text


def shot_in_the_back():
    units = unit(1, "lancer", (5, 5), 270, moved=512), unit(2, "lancer", (9, 5), 270)
    match = battle(*units, rules=SURE_HITS, phase=Phase.FIRE)
    match.resolve(fire(match, 1))
    return match.view(0)


def test_a_mistake_gets_its_hint_twice_and_never_with_hints_off():
    hints = [hint_for(shot_in_the_back()) for _ in range(3)]
    assert ["thin rear" in hint for hint in hints] == [True, True, False]
    remember(hints=False, hints_seen={})
    assert hint_for(shot_in_the_back()) == ""


@pytest.mark.parametrize(
    ("me", "words"),
    [
        (unit(1, "lancer", (5, 5), 270), "fire only forward"),
        (unit(1, "mortar", (6, 5)), "least range"),
        (unit(1, "lancer", (5, 5)), None),
    ],
)
def test_a_wasted_fire_phase_gets_a_hint(me, words):
    view = battle(me, unit(2, "lancer", (9, 5)), phase=Phase.FIRE).view(0)
    hint = hint_for(view)
    assert words in hint if words else hint == ""


async def test_a_hint_appears_over_the_map(tmp_path):
    async with duel(tmp_path, design="hawk") as player:
        await player.press("shift+down", "shift+down", "enter")
        await player.sees("Hint: You stalled")


async def test_damaged_settings_are_set_aside_and_the_next_screen_says_so(home):
    home.mkdir()
    damage = [b'{"format": 1, "na', b"", b"{}", b'{"format": 1, "ascii": 7}', b"\xff"]
    for content in damage:
        (home / "settings.json").write_bytes(content)
        assert preferences().design == Preferences().design
    assert [path.read_bytes() for path in sorted(home.glob("settings.damaged-*"))] == damage
    async with menu() as player:
        (note,) = await until(lambda: list(player.app._notifications))
        assert note.message.endswith("settings.damaged-5.json")
    assert preferences() == Preferences(name="You")


def test_newer_settings_are_refused_and_left_alone(home):
    remember(format=2)
    with pytest.raises(InputError, match="upgrade"):
        preferences()
    assert [path.name for path in home.iterdir()] == ["settings.json"]


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        ({}, ["reach 90°", "Every tenth turn", "costs double", "8 ranges", "Two turns alone"]),
        (
            {
                "fire": replace(RULES.fire, arc=45),
                "resupply": replace(RULES.resupply, every=7),
                "motion": replace(RULES.motion, reverse=3, jump=5),
                "objectives": replace(RULES.objectives, capture=4),
            },
            ["reach 45°", "Every 7 turns", "costs 3 times as much", "5 ranges", "4 turns alone"],
        ),
    ],
)
async def test_the_help_takes_its_numbers_from_the_rules_of_the_match(tmp_path, changes, phrases):
    async with duel(tmp_path, rules=replace(load_rules(), **changes), size=(140, 42)) as player:
        await player.press("?")
        for phrase in phrases[:-1]:
            await player.sees(phrase)
        await player.press("end")
        await player.sees(phrases[-1])
