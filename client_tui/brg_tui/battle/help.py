"""How to play, in the player's own keys and the match's own numbers."""

from collections import defaultdict
from collections.abc import Iterator

from brg_engine.types.rules import Rules, TacticRules
from brg_tui.app import game_of
from brg_tui.dialogs.help import HelpSheet, Line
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

_HELP = {  # each topic goes on with the lines that commands have for it
    "The idea": (
        ("", "Everyone seals a move, and all move at once. Then everyone fires at once."),
        ("", "Six armor facings wear away one by one: turn a fresh one to the enemy."),
        ("", "Weapons reach {arc} either side of the nose. Moving makes you harder to hit."),
    ),
    "Moving": (
        ("{arrows}, click", "Pick a place to drive to. {far_up} moves the cursor by {stride}"),
        (" ", "A unit keeps driving to a far place, turn after turn"),
        (" ", "Reversing costs {reversing}, and turning costs a little"),
        (
            "{face_left} {face_right}, wheel",
            "Turn to face another way. Right-click a place to face it",
        ),
    ),
    "Firing": (
        ("{target}, click", "Choose the target. Costly weapons skip shots under {long_shot}"),
        ("kill 40%+", "The least chance that all your fire on the target destroys it"),
        (
            "{weapon_1}-{weapon_9}, {hold}",
            "Hold or free one weapon, or all. Lasers drain the next move",
        ),
        ("{mortar}, right-click", "Aim mortars at the cursor"),
    ),
    "Any time": (
        ("{commit}", "Commit, or go to the next unit. A unit with no plan holds"),
        ("{undo}", "Undo the plan or, with none, go back a unit"),
        ("{playback}", "Skip the playback, or see the last turn again"),
        ("{name_target}", "Name the team's target. When firing, your squad aims at it"),
        ("{chat}  {ping}", "Chat; show your team the place at the cursor"),
        ("{zoom}  {log}", "Zoom; log"),
        ("{settings}  {leave}", "Settings: keys, palette, animation and hints; leave"),
    ),
    "Tactics": (),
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
    "Flying": (
        ("{left} {right}, click", "Turn, or steer for a place. Faster turns wider"),
        ("{up} {down}", "Speed up or slow down. Fast is hard to hit; too slow stalls"),
        ("{face_left} {face_right}, wheel", "Dive or climb. Range counts altitude, both ways"),
        ("{target}", "Line up on the next enemy"),
        (" ", "All fire is from the closest point of the turn's flight"),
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
        ("1→  A←  B⇒", "Your unit (a number), an enemy (a letter), an enemy Aero"),
        ("A?  a?  A»", "Relayed by a teammate; last known place; off the screen"),
        ("*", "In the list, the team target. In the ring, the facing hit last"),
        ("^Hawk", "In the list, an Aero"),
        ("+  o→", "Where you can go; where you would end up"),
        ("↟ : ~ = #", "Woods, rough, water, road, building. Browner ground is higher"),
        (",  ^", "With few colors or none: high ground, and higher ground"),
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
            "Group this unit, or all, to give them the same order",
        ),
        ("{objective}", "Point at the next objective or supply drop"),
        (" ", "{capture_turns} alone in a zone will take it"),
        ("{rally}  {ping}", "Send returning units to the cursor; call allied bots there"),
        ("{item}", "Use a crate's repair or turret (moving), or strike (firing)"),
        ("◇ ⌂ ≡ ¤ § Π", "Zone, spawn point, panel, bomb, statue, home"),
        ("+  -", "Beside one of those: it is yours; it is theirs"),
        ("∆ ≈ XX ?? A#", "Rocket, ferry, fence, crate, turret"),
    ),
    "The Gauntlet": (
        ("A@ B% C& D○", "Dominant, mutant, crossbreed and new drones. One hit kills"),
        ("??", "A refit. Stop beside it to trade one strength for another"),
    ),
}


_MISSION_KEYS = {  # a mission has no resupply and no items, and takes over their keys
    "{loads}": "Start the mission again",
    "{item}": "Show the briefing, which leads to a hint and a solution",
    "{objective}": "Point at the flag or the supply drop",
}


def _counters(terms: TacticRules, rules: Rules) -> list[str]:
    counters = {
        "get around its shield": has_shield(terms),
        "it is easy to hit": not terms.mobility,
        "overwatch fires before the dodge counts": terms.dodge and has_overwatch(rules),
        "stand still, or keep out of its cone": terms.cone,
    }
    return [text for text, applies in counters.items() if applies]


def _tactics(rules: Rules) -> Iterator[Line]:
    yield " ", "A tank may add one to its move. Press the key again to undo"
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


def _by_rules(rules: Rules, is_mission: bool) -> dict[str, list[Line]]:
    """The lines that only some rulesets have, by topic."""
    lines: dict[str, list[Line]] = defaultdict(list)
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


def _topics(rules: Rules, is_mission: bool) -> Iterator[tuple[str, list[Line]]]:
    by_rules, taken = _by_rules(rules, is_mission), _MISSION_KEYS if is_mission else {}
    if taken:
        yield "In a mission", list(taken.items())
    for title, rows in _HELP.items():
        own = [(f"{{{n}}}", c.help[1]) for n, c in COMMANDS.items() if c.help[0] == title]
        if lines := [line for line in (*rows, *by_rules[title], *own) if line[0] not in taken]:
            yield title, lines


class HelpScreen(HelpSheet):
    def __init__(self, rules: Rules, *, is_mission: bool = False) -> None:
        numbers = rule_words(rules) | {"stride": str(STRIDE), "long_shot": f"{LONG_SHOT}%"}
        names = game_of(self).key_names | numbers
        topics = {
            title: [(keys.format_map(names), meaning.format_map(names)) for keys, meaning in lines]
            for title, lines in _topics(rules, is_mission)
        }
        super().__init__("How to play", topics)
