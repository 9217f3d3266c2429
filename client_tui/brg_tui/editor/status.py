"""The editor's lines above and below the map."""

from collections.abc import Sequence

from rich.text import Text

from brg_engine.text import printable
from brg_tui.editor.toolbox import about_tool
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.editing.easel import Easel
from brg_tui.model.editing.files import Work
from brg_tui.model.editing.flaws import Flaw
from brg_tui.model.editing.things import name_of
from brg_tui.panels.panel import clickable


def heading(easel: Easel, work: Work, width: int) -> Text:
    sketch = easel.sketch
    unsaved = " unsaved" * (sketch != work.sketch)
    what = f"mission, goal: {sketch.terms.goal}" if sketch.terms else f"map for {easel.mode}"
    where = work.path.name if work.path else f"a copy of {work.source}" if work.source else ""
    notes = filter(None, (what, "{} by {}".format(*sketch.size), printable(where)))
    line = Text.assemble((sketch.title, STRONG), (unsaved, WARN), *(f" · {n}" for n in notes))
    line.truncate(width, overflow="ellipsis")
    return line


def advice(easel: Easel, remark: Text, problem: Text, width: int) -> Text:
    """Three lines. A long remark takes the problem's line too, and a long problem the tool's."""
    place, tip = _place(easel), about_tool(easel)
    place.truncate(width, overflow="ellipsis")
    if easel.carried:
        tip = "Move it, and Enter or a click puts it down. Esc cancels."
    elif easel.is_drawing:
        tip = "It paints wherever the cursor goes."
    tips = [Text(tip, FAINT)] if problem.cell_len <= width or easel.carried else []
    return Text("\n").join([place, *([remark] if remark else tips), problem])


def problem_line(flaws: Sequence[Flaw] | None, shown: int) -> Text:
    """None is for a sketch that has not been looked over yet."""
    if not flaws:
        return Text("" if flaws is None else "✓ No problems.", GOOD)
    flaw, count = flaws[shown], len(flaws)
    style, number = BAD if flaw.is_fatal else WARN, f" {shown + 1}/{count}" * (count > 1)
    line = Text.assemble(
        (f"{'Error' if flaw.is_fatal else 'Warning'}{number}: ", f"bold {style}"),
        (f"{printable(flaw.message)}.", style),
    )
    if flaw.cell or count > 1:
        line += Text.assemble((" g", f"bold {WARN}"), (" Next" if count > 1 else " Go", FAINT))
    return clickable(line, "next_flaw")


def _place(easel: Easel) -> Text:
    sketch, cell, thing = easel.sketch, easel.cursor, easel.pointed
    terrain = sketch.terrain_at(cell).name.lower()
    ground = f"x {cell[0]}, y {cell[1]}: {terrain}, level {sketch.level_at(cell)}"
    return Text.assemble(ground, *((" · ", (name_of(sketch, thing), STRONG)) if thing else ()))
