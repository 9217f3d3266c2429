"""Commander's waypoint network, drawn for the replay viewer."""

from brg_auto.commander.plan import Plan
from brg_auto.tuning import CommanderTuning
from brg_engine.geometry import Cell, cell_of
from brg_engine.ground import Ground
from brg_engine.types.views import Briefing, View
from brg_tui.map.marks import Ink, Mark
from brg_tui.map.picture import Picture


def network_marks(ground: Ground, briefing: Briefing, view: View) -> dict[Cell, Mark]:
    """Each waypoint shows its priority in hundredths. An important one's is above its place."""
    if view.board is None:
        return {}
    plan = Plan(ground, briefing, view, CommanderTuning())
    network, picture = plan.network, Picture(ground, None, None)
    for here, links in enumerate(network.links):
        for there in links:
            if there > here or (here, there) in network.crossings:
                picture.draw_line(network.points[here], network.points[there], Mark("·", Ink.PATH))
    for index, priority in enumerate(plan.priorities()):
        (x, y), important = cell_of(network.points[index]), index < network.important
        text = f"{min(99, round(100 * priority)):02}"
        picture.marks[x, y - 2 * important] = Mark(text, Ink.TARGET if important else Ink.GHOST)
    sites = {cell_of(site.at) for site in view.board.sites}
    return {cell: mark for cell, mark in picture.marks.items() if cell not in sites}
