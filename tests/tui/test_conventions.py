"""What every screen does alike: its title, its way out, its pointer and its key bar."""

from rich.segment import Segment
from rich.style import Style

from brg_tui.look.filters import Recolor
from brg_tui.look.palette import COLORS_256
from tests.support.client import menu, remember
from tests.support.scenario import battle, unit
from tests.tui.staged import staged


def key_bar(player):
    return player.text.split("\n")[-1].rstrip()


async def test_each_screen_of_the_menu_has_its_name_a_pointer_and_the_same_way_back():
    async with menu() as player:
        for row, key in zip(
            ("Join", "Hangar", "Editor", "Settings"), ("q", "escape") * 2, strict=True
        ):
            await player.choose(row, "enter")
            await player.sees(f" {row} · ")
            await player.sees("> ")
            assert key_bar(player).endswith(" q Back")
            await player.press(key)
            await player.sees("q Quit")


async def test_the_key_bar_offers_the_side_arrows_only_where_a_row_can_change():
    async with menu() as player:
        await player.sees("q Quit")
        assert key_bar(player) == " ↑↓ Choose  Enter Select  q Quit"
        await player.choose("Settings", "enter")
        await player.sees("↑↓ Choose  ←→ Change  Enter Select  q Back")
        await player.choose("Commit", "enter")
        await player.sees("Press the new key")
        assert key_bar(player) == ""
        await player.press("escape")
        await player.sees("q Back")


async def test_the_key_that_opens_the_help_closes_it():
    async with staged(battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (20, 10)))) as player:
        for key in ("?", "f1"):
            await player.press(key)
            await player.sees("Pick a place to drive to")
            await player.press(key)
            assert "How to play" not in player.text


async def test_the_cursor_in_a_line_of_text_shows_with_no_color():
    remember(palette="no color")
    async with menu() as player:
        await player.choose("Name", "enter")
        await player.sees("Your name")
        assert player.app.focused.get_component_rich_style("input--cursor").reverse


def test_with_256_colors_dimmed_ground_is_gray_and_the_palettes_own_dark_green_is_kept():
    papers = [Segment(" ", Style(bgcolor=paper)) for paper in ("#2d3f31", "#005f00")]
    dimmed, woods = (s.style.bgcolor.number for s in Recolor(COLORS_256).apply(papers, None))
    assert dimmed >= 232  # the ramp of grays
    assert woods == 22
