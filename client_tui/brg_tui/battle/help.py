"""How to play, in the player's own keys and the match's own numbers."""

from collections import defaultdict
from collections.abc import Iterator

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.types.rules import Rules, TacticRules
from brg_tui.app import game_of
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import FRIEND, WARN
from brg_tui.model.plans.fire import LONG_SHOT
from brg_tui.model.words import (
    capital,
    has_overwatch,
    has_shield,
    repairs_at_resupply,
    rule_words,
    tactic_gain,
    tactic_price,
)
from brg_tui.profile.commands import COMMANDS, STRIDE
from brg_tui.widgets.key_bar import KeyBar

_HELP = {  # each topic goes on with the lines that commands have for it
    "In a mission": (),
    "The idea": (
        ("", "Everyone seals a move, and all move at once. Then everyone fires at once."),
        ("", "Six armor facings wear away one by one: turn a fresh one to the enemy."),
        ("", "Weapons reach {arc} either side of the nose. Moving makes you harder to hit."),
    ),
    "Tactics": (),
    "Moving": (
        ("{arrows}, click", "Pick a place; {far_up} moves by {stride}. Far is a standing order"),
        (" ", "Reversing costs {reversing}, and turning a little"),
        ("{face_left} {face_right}, wheel", "Turn the final facing; right-click faces a place"),
    ),
    "Danger": (
        ("Danger 8 to 45", "The damage to expect if they stand, and at their best"),
        ("fatal: 30%", "The chance of losing this unit if they all fire on it"),
        ("if A jumps", "The danger then, if it still has its pack. Not shaded"),
        ("if it runs", "Or sprints: your chance against its most evasive move"),
        ("{danger}", "Shade each cell, 1 to 9, by the danger of driving there"),
        ("_  ±", "A cell that no known enemy sees now; one that you can reach"),
        ("{target}, click", "What if: select an enemy, and steer it like your own unit"),
        (" ", "{commit} keeps the guess, and {undo} drops it. It changes no order"),
    ),
    "Firing": (
        ("{target}, click", "Choose the target. Under {long_shot}, a costly weapon is not fired"),
        ("kill 40%+", "The least chance that all your fire on the target destroys it"),
        (
            "{weapon_1}-{weapon_9}, {hold}",
            "Hold or free one weapon, or all. Lasers drain the next move",
        ),
        ("{mortar}, right-click", "Aim mortars at the cursor"),
    ),
    "Flying": (
        ("{left} {right}, click", "Turn, or steer for a place. Faster turns wider"),
        ("{up} {down}", "Speed up or slow down. Fast is hard to hit; too slow stalls"),
        ("{face_left} {face_right}, wheel", "Dive or climb. Range counts altitude, both ways"),
        ("{target}", "Line up on the next enemy"),
        (" ", "All fire is from the closest point of the turn's flight"),
    ),
    "Any time": (
        ("{commit}", "Commit, or go on to a squad's next unit. With no plan, hold"),
        ("{undo}", "Undo the plan or, with none, go back a unit"),
        ("{playback}", "Skip the playback, or see the last turn again"),
        ("{name_target}", "Name the team's target. When firing, your squad aims at it"),
        ("{chat}  {ping}", "Chat with all or your team; ping the cursor's place for your team"),
        ("{zoom}  {log}", "Zoom; log"),
        ("{settings}  {leave}", "Settings: keys, palette, animation and hints; quit"),
    ),
    "The panel": (
        ("chassis", "Once a facing is gone, hits go inside. Losing all of the chassis,"),
        ("control, life", "the control or the life support destroys a tank"),
        ("reactor", "Gives the energy that both moves the tank and fires lasers"),
        ("battery", "Keeps unspent energy for the next turn"),
        ("0-15 [24]", "A weapon's reach, and its rounds left"),
        ("took", "The damage that your side has seen an enemy take"),
    ),
    "The map": (
        ("1→  A←  B⇒", "Your side has numbers and the enemy letters. The last is an Aero"),
        ("A?  a?  A»", "Relayed by a teammate; last known place; off the screen"),
        ("*", "In the list, the team target. In the ring, the facing hit last"),
        ("^Hawk", "In the list, an Aero"),
        ("+  o→", "Where you can go; where you would end up"),
        ("↟ : ~ = #", "Woods, rough, water, road, building. Browner ground is higher"),
        ("┃ │ ×", "Closest zoom: that side's armor is sound, worn, nearly gone"),
        ("·", "Ground that you can see. The rest is dark and bare"),
        ("!  /", "The field will close here next; has closed, and burns"),
    ),
    "Squads and objectives": (
        (
            "{next_unit}  {weapon_1}-{weapon_9}",
            "Select the next unit or, while moving, one by its number",
        ),
        (
            "{group}  {everyone}",
            "Group this unit, or all. A group shares a place, a tactic, or Auto",
        ),
        ("{objective}", "Point at the next objective or drop. {capture_turns} alone take a zone"),
        ("{rally}  {ping}", "Send returning units to the cursor; call allied bots there"),
        ("{item}", "Use a crate's repair or turret when moving, or its strike when firing"),
        ("◇ ⌂ ≡ ¤ § Π", "Zone, spawn point, panel, bomb, statue, home. + is yours, - theirs"),
        ("∆ ≈ XX ?? A#", "Rocket, ferry, fence, crate, turret"),
    ),
    "The Gauntlet": (
        ("A@ B% C& D○", "Drones: dominant, mutant, crossbreed and new. Any hit destroys one"),
        ("??", "A refit. End a move beside it to trade one strength for another"),
    ),
}


_MISSION_KEYS = {  # a mission has no resupply and no items, and takes over their keys
    "{loads}": "Start the mission again",
    "{item}": "Show the briefing, which leads to a hint and a solution",
    "{objective}": "Point at the flag or the supply drop",
}


def _counters(terms: TacticRules, rules: Rules) -> list[str]:
    counters = {
        "get round its shield": has_shield(terms),
        "it is easy to hit": not terms.mobility,
        "overwatch fires before the dodge counts": terms.dodge and has_overwatch(rules),
        "stand still, or keep out of its cone": terms.cone,
    }
    return [text for text, applies in counters.items() if applies]


def _tactics(rules: Rules) -> Iterator[tuple[str, str]]:
    yield " ", "One goes with a tank's move. Its key again takes it back"
    for name, terms in rules.tactics.items():
        yield f"{{{name}}}  {capital(name)}", f"Gain: {tactic_gain(name, rules)}"
        yield " ", f"Price: {tactic_price(name, rules)}"
        if counters := _counters(terms, rules):
            yield " ", f"Counter: {'; '.join(counters)}"
        if terms.cone:
            yield " ", "Mortars do not fire on overwatch"
    if any(terms.aim for terms in rules.tactics.values()):
        yield "aim", "Points on or off the chance of your own shots"
    if any(terms.dodge for terms in rules.tactics.values()):
        yield "dodge", "It grows with the move, and is whole at {dodge_ranges}"
    if any(map(has_shield, rules.tactics.values())):
        yield "shield", "It stops that share of a hit. A mortar comes down over it"


def _by_rules(rules: Rules, is_mission: bool) -> dict[str, list[tuple[str, str]]]:
    """The lines that only some rulesets have, by topic."""
    lines: dict[str, list[tuple[str, str]]] = defaultdict(list)
    if is_mission:
        idea = "The dice are fixed, so the same orders always give the same result."
    elif repairs_at_resupply(rules):
        idea = "Every {resupply_turn} repairs and rearms you. Hide behind a hill until then."
        lines["The panel"].append(("repair", "Points of repair left for the whole match"))
    else:
        idea = "Every {resupply_turn} you get ammunition, but no repair."
    lines["The idea"].append(("", idea))
    if rules.drops:
        drop = "A supply drop rearms a team and repairs {drop_repair} on each unit, if it has"
        lines["The idea"].append(("", f"{drop} the only tanks in its circle when a turn ends."))
        lines["The map"].append(("▼2  ▼!", "A supply drop that lands in two turns; one that has"))
    if rules.tactics:
        lines["Tactics"] += _tactics(rules)
    if has_overwatch(rules):
        caught = "Their worst is to catch you while you move"
        lines["Danger"].append(("by overwatch", caught))
        lines["The map"].append(('"', "The ground that your overwatch covers"))
    if shakes := [weapon.shake for weapon in rules.weapons.values() if weapon.shake]:
        loss = " to ".join(map(str, sorted({min(shakes), max(shakes)})))
        shake = f"Some weapons lose {loss} of their chance for each range that you move"
        lines["Firing"].append(("shake", f"{shake}, up to {{dodge_ranges}}. The hangar says which"))
    return lines


class HelpScreen(ModalScreen[None]):
    BINDINGS = [close("question_mark", "enter")]

    def __init__(self, rules: Rules, *, is_mission: bool = False) -> None:
        super().__init__()
        self._by_rules = _by_rules(rules, is_mission)
        self._taken = _MISSION_KEYS if is_mission else {}
        self._numbers = rule_words(rules) | {"stride": str(STRIDE), "long_shot": f"{LONG_SHOT}%"}

    def compose(self) -> ComposeResult:
        names = game_of(self).key_names | self._numbers
        with VerticalScroll(classes="sheet") as sheet:
            sheet.border_title, sheet.border_subtitle = "How to play", "↑↓ scroll"
            for title, rows in _HELP.items():
                table = Table.grid(padding=(0, 1))
                own = [(f"{{{n}}}", c.help[1]) for n, c in COMMANDS.items() if c.help[0] == title]
                lines = [*rows, *self._by_rules.get(title, ()), *own]
                lines = [line for line in lines if line[0] not in self._taken]
                if title == "In a mission":
                    lines += self._taken.items()
                if not lines:
                    continue
                for keys, meaning in lines:
                    first = [Text(keys.format_map(names).ljust(14), WARN)] if keys else []
                    table.add_row(*first, Text(meaning.format_map(names)))
                yield Static(Text(title, f"bold {FRIEND}"))
                yield Static(table)
        yield KeyBar()
