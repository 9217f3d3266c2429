"""The list of lessons, and a lesson: the battle screen with a coach above the map."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from brg_engine.types.orders import Orders
from brg_engine.types.views import Result
from brg_lab.practice import Practice
from brg_tui.app import game_of
from brg_tui.battle.practice import PracticeScreen
from brg_tui.dialogs.prompt import Confirm
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.words import rule_words
from brg_tui.panels.panel import Panel
from brg_tui.tutorial.lessons import COURSES, lessons
from brg_tui.tutorial.staging import Lesson
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar


class TutorialScreen(Screen[None]):
    BINDINGS = [back()]

    def __init__(self, first: int | None = None) -> None:
        super().__init__(classes="centered")
        self._first = first
        self._seeds = count()  # another try gets other dice
        finished = game_of(self).preferences.lessons
        unfinished = next((each.name for each in lessons() if each.name not in finished), "")
        self._form = Form(self._rows, unfinished, label=30)

    def compose(self) -> ComposeResult:
        with Vertical(id="menu", classes="card"):
            yield Static(Text.assemble(("Tutorial", STRONG), ("  A minute or two each.", FAINT)))
            yield self._form
        yield KeyBar()

    def on_mount(self) -> None:
        if self._first is not None:
            self._teach(self._first)

    def _rows(self) -> Iterator[Row]:
        finished, numbered = game_of(self).preferences.lessons, enumerate(lessons())
        for title, course in COURSES.items():
            yield from (Row(""), Row(title))
            for index, lesson in islice(numbered, len(course)):
                state = "✓ done" if lesson.name in finished else ""
                teach = partial(self._teach, index)
                yield Row(f"{index + 1:>2}  {lesson.title}", state, activate=teach, key=lesson.name)

    @work
    async def _teach(self, index: int) -> None:
        """Goes on from lesson to lesson for as long as the player says so."""
        while index < len(lessons()):
            lesson = lessons()[index]
            self._form.choose(lesson.name)
            scenario = lesson.taken_by(game_of(self).preferences.name or "You")
            match = Practice(scenario, next(self._seeds))
            step = await self.app.push_screen_wait(LessonScreen(lesson, match))
            if step is None:
                break
            index += step
        self._form.redraw()


class LessonScreen(PracticeScreen):
    """Answers with how many lessons to go on by, or None to stop."""

    def __init__(self, lesson: Lesson, match: Practice) -> None:
        self.lesson = lesson
        self.goals = match.goals
        super().__init__(match)
        self.battle.flag, self.battle.is_coached = self._flag(), True

    @property
    def step(self) -> int:
        return self.match.step

    def above_the_map(self) -> ComposeResult:
        yield Coach(self)

    def play(self, orders: Orders) -> None:
        step = self.step
        super().play(orders)
        if self.step != step:
            self.battle.cancel_standing_orders()
            self.battle.flag = self._flag()

    def elapse(self, seconds: float) -> bool:
        if self.step == len(self.goals) and not self.battle.playback.clip:
            self._end()
        return super().elapse(seconds)

    def show_result(self, result: Result) -> None:
        self._end()

    def action_leave(self) -> None:
        self.app.push_screen(
            Confirm("Leave this lesson?"), lambda yes: self._leave_with(None) if yes else None
        )

    def _flag(self) -> tuple[int, int] | None:
        goal = self.match.goal
        return (goal.flag or goal.reach) if goal else None

    def _end(self) -> None:
        if self.has_ended or not self.is_active:
            return
        self.has_ended = True
        if passed := self.step == len(self.goals):
            profile = game_of(self).profile
            finished = sorted({*profile.preferences.lessons, self.lesson.name})
            profile.change(lessons=finished, has_played=True)
        self.app.push_screen(Debrief(self.lesson, passed=passed), self._leave_with)

    def _leave_with(self, step: int | None) -> None:
        self.dismiss(step)


class Coach(Panel):
    FITS_ITS_TEXT = True

    def __init__(self, screen: LessonScreen) -> None:
        super().__init__(screen.battle)
        self._lesson = screen

    def lines(self) -> Iterator[Text]:
        steps, step = self._lesson.goals, self._lesson.step
        if step == len(steps):
            yield Text("Well done.", f"bold {GOOD}")
        else:
            text = steps[step].text.format_map(self.keys | rule_words(self.battle.rules))
            yield Text.assemble((f"{step + 1}/{len(steps)} ", f"bold {WARN}"), text)


class Debrief(ModalScreen[int]):
    BINDINGS = [
        # Not Enter, which the player may still be pressing from the lesson.
        Binding("space,n", "go_on", "Go on", key_display="Space"),
        Binding("r", "dismiss(0)", "Again"),
        back(label="Lessons"),
    ]

    def __init__(self, lesson: Lesson, *, passed: bool) -> None:
        super().__init__()
        self._lesson = lesson
        self._passed = passed

    def compose(self) -> ComposeResult:
        lesson, later = self._lesson, lessons()[lessons().index(self._lesson) + 1 :]
        onward = (
            f"Space goes on to: {later[0].title}."
            if later
            else "That was the last. Try Play in the menu."
        )
        if self._passed:
            parts = [
                (f"Lesson finished: {lesson.title}", f"bold {GOOD}"),
                (f"\n\n{lesson.moral}\n", ""),
                (onward, FAINT),
            ]
        else:
            parts = [("Your unit was lost.", f"bold {BAD}"), (" Space tries again.", "")]
        yield Static(Text.assemble(*parts), classes="card prompt")
        yield KeyBar()

    def action_go_on(self) -> None:
        self.dismiss(int(self._passed))
