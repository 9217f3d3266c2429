"""What a battle did to the squad, and how the whole run went."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from brg_lab.campaign import words
from brg_lab.campaign.course import own_fates
from brg_lab.campaign.offers import RETREAT_ARMOR
from brg_lab.campaign.run import BATTLES, Condition, Ending, Member, Run
from brg_lab.campaign.squad import health_of, rank_of
from brg_protocol.replay import Replay
from brg_tui.battle.replay import ReplayScreen
from brg_tui.campaign.text import mark, padded, rank, service, stacked
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG, WARN
from brg_tui.model.words import counted
from brg_tui.panels.panel import health
from brg_tui.widgets.key_bar import KeyBar

_VERDICTS = {
    Ending.WON: (" VICTORY ", f"bold reverse {GOOD}"),
    Ending.RETREATED: (" RETREAT ", f"bold reverse {WARN}"),
    Ending.LOST: (" DEFEAT ", f"bold reverse {BAD}"),
}
_NAME = 11
_MOURNED = 3  # of those who were replaced, the most that the last screen names


class Debrief(ModalScreen[bool]):
    """Answers with True to go on, or with None to look at the field."""

    BINDINGS = [
        # Not Enter, which the player may still be pressing from the battle.
        Binding("space,n,q", "dismiss(True)", "Go on", key_display="Space"),
        Binding("w", "replay", "Replay"),
        Binding("escape", "dismiss", "Map", key_display="Esc"),
    ]

    def __init__(self, before: Run, after: Run, replay: Replay) -> None:
        super().__init__()
        self._before, self._after, self._replay = before, after, replay

    def compose(self) -> ComposeResult:
        yield Static(stacked(self._lines()), classes="card")
        yield KeyBar()

    def action_replay(self) -> None:
        self.app.push_screen(ReplayScreen(self._replay))

    def _lines(self) -> Iterator[Text]:
        before, after, result = self._before, self._after, self._replay.result
        report, bonus = after.reports[-1], before.offer.bonus
        assert result
        where = f"  {report.route.capitalize()}, {report.map}, on turn {report.turns}.\n"
        yield Text.assemble(_VERDICTS[report.ending], where)
        felled = "Drones" if before.offer.waves else "Kills"
        yield Text(f"{'':{_NAME}}Dealt  Took{felled:>7}", FAINT)
        for slot, fate in own_fates(before, result).items():
            old, new = before.squad[slot], after.squad[slot]
            figures = f"{fate.dealt:>5}{fate.taken:>6}{fate.kills:>7}  "
            promotion = f", now {rank(new)}" * (rank_of(new) > rank_of(old))
            yield Text.assemble(
                (padded(new.name, _NAME), STRONG),
                figures,
                _fate(after, new),
                (promotion * (new.condition is not Condition.LOST), PRIZE),
            )
        yield Text()
        if report.earnings:
            earned = sum(amount for _, amount in report.earnings)
            parts = ", ".join(f"{what} {amount}" for what, amount in report.earnings)
            detail = f": {parts}" * (len(report.earnings) > 1)
            yield Text.assemble((f"+{earned} salvage", f"bold {PRIZE}"), f"{detail}.")
            if bonus and "bonus" not in dict(report.earnings):
                yield Text(f"You missed the bonus: {words.about_bonus(before, bonus)}.", FAINT)
        elif report.ending is Ending.RETREATED:
            more = RETREAT_ARMOR * after.retreats
            yield Text(f"No salvage. The enemy in the last battle will have {more}% more armor.")
        yield Text.assemble(("Space", f"bold {WARN}"), (" goes on.", FAINT))


def _fate(run: Run, member: Member) -> tuple[str, str]:
    if member.is_ready:
        left = health_of(member, run.world.rules)
        return f"{left}% left", health(left, 100)
    return "wrecked, crew safe" if member.condition is Condition.WRECKED else "lost", BAD


class RunOver(Screen[None]):
    BINDINGS = [Binding("enter,space,q,escape", "dismiss", "Done", key_display="Enter")]

    def __init__(self, run: Run) -> None:
        super().__init__(classes="centered")
        self._campaign = run

    def compose(self) -> ComposeResult:
        yield Static(stacked(self._lines()), classes="card", id="result")
        yield KeyBar()

    def _lines(self) -> Iterator[Text]:
        run = self._campaign
        if run.is_won:
            yield Text("Auto is beaten. The run is won.", f"bold {GOOD}")
        else:
            yield Text(f"The run ends at battle {run.step} of {BATTLES}.", f"bold {BAD}")
        again = f"  brg campaign --seed {run.seed} --difficulty {run.difficulty}\n"
        yield Text.assemble((f"Score {run.score}", f"bold {PRIZE}"), (again, FAINT))
        for number, report in enumerate(run.reports, 1):
            where = padded(report.route.capitalize(), 12) + padded(report.map, 18)
            how = f"{counted(report.turns, 'turn'):>8}, {report.taken} damage taken"
            yield Text.assemble(mark(report.ending), f" {number} {where}", (how, FAINT))
        yield Text()
        for member in run.squad:
            fate = ("came home", GOOD) if member.condition is not Condition.LOST else ("lost", BAD)
            yield _served(member, fate)
        for member in sorted(run.fallen, key=lambda member: -member.experience)[:_MOURNED]:
            is_lost = member.condition is Condition.LOST
            yield _served(member, ("lost", BAD) if is_lost else ("scrapped", FAINT))


def _served(member: Member, fate: tuple[str, str]) -> Text:
    post = f"{rank(member)}, {member.blueprint.name}, {service(member)}: "
    return Text.assemble((padded(member.name, _NAME), STRONG), post, fate)
