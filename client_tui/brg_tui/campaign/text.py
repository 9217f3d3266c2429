"""Pieces of text that several of the campaign's screens show."""

from collections.abc import Iterable

from rich.text import Text

from brg_lab.campaign.run import BATTLES, Ending, Member, Run
from brg_lab.campaign.squad import PROMOTIONS, RANKS, rank_of
from brg_tui.look.colors import BAD, FAINT, GOOD, WARN
from brg_tui.model.words import counted

_MARKS = {Ending.WON: ("✓", GOOD), Ending.RETREATED: ("←", WARN), Ending.LOST: ("×", BAD)}


def progress(run: Run) -> Text:
    """A mark for each battle, those to come as dots."""
    marks = [_MARKS[report.ending] for report in run.reports]
    return Text.assemble(*marks, ("·" * (BATTLES - run.step), FAINT))


def mark(ending: Ending) -> Text:
    return Text(*_MARKS[ending])


def padded(text: str, width: int) -> str:
    """To exactly that many columns, the last of them a space."""
    line = Text(text)
    line.truncate(width - 1, overflow="ellipsis", pad=True)
    return f"{line.plain} "


def rank(member: Member) -> str:
    return RANKS[rank_of(member)]


def service(member: Member) -> str:
    return f"{counted(member.kills, 'kill')} in {counted(member.battles, 'battle')}"


def next_rank(member: Member) -> str:
    """Empty at the top."""
    if (now := rank_of(member)) == len(PROMOTIONS):
        return ""
    short = PROMOTIONS[now] - member.experience
    deeds = "kill or win" if short == 1 else "kills or wins"
    return f"It needs {short} more {deeds} to become {RANKS[now + 1]}"


def stacked(lines: Iterable[Text]) -> Text:
    return Text("\n").join(lines)
