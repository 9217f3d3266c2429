"""Every key of the battle screen. A binding's id is its action's name."""

from textual.binding import Binding, BindingType

_STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_STRIDE = 5


def _key(
    keys: str, action: str, label: str = "", shown_as: str | None = None, tip: str = ""
) -> Binding:
    return Binding(
        keys, action, label, show=bool(label), key_display=shown_as, tooltip=tip, id=action
    )


BATTLE_KEYS: list[BindingType] = [
    _key("enter", "commit", "Commit", "Enter"),
    _key("enter", "catch_up", "Skip", "Enter"),
    *(_key(name, f"nudge({dx}, {dy})") for name, (dx, dy) in _STEPS.items()),
    *(
        _key(f"shift+{name}", f"nudge({_STRIDE * dx}, {_STRIDE * dy})")
        for name, (dx, dy) in _STEPS.items()
    ),
    _key("left_square_bracket,comma", "turn(-1)"),
    _key("right_square_bracket,full_stop", "turn(1)", "Face", "[ ]"),
    _key("a", "propose", "Auto"),
    _key("j", "jump", "Jump"),
    _key("tab", "cycle(1)", "Target", "Tab"),
    _key("shift+tab", "cycle(-1)"),
    *(_key(str(mount + 1), f"hold({mount})") for mount in range(9)),
    _key("h", "hold", "Hold"),
    _key("m", "mortar", "Mortar"),
    _key("t", "name_target"),
    _key("c", "chat", "Chat"),
    _key("p", "ping"),
    _key("y", "answer(True)"),
    _key("x", "answer(False)"),
    _key("n", "next_unit"),
    _key("u,backspace,escape", "undo", "Undo", "u"),
    _key("z", "zoom", "Zoom"),
    _key("space", "playback"),
    _key("l", "log", "Log"),
    _key("question_mark,f1", "help", "Help", "?"),
    _key("q", "leave", "Quit"),
]

MOTION_ACTIONS = {"turn", "propose", "jump"}
FIRE_ACTIONS = {"cycle", "hold", "mortar"}

HELP = (
    (
        "The idea",
        (
            ("", "Everyone seals a move, and all move at once. Then everyone fires at once."),
            ("", "Six armor facings wear away one by one: turn a fresh one to the enemy."),
            ("", "Weapons reach 90° either side of the nose. Moving makes you harder to hit."),
            ("", "Every tenth turn repairs and rearms you. Hide behind a hill until then."),
        ),
    ),
    (
        "Moving",
        (
            ("arrows, click", "Pick a place; Shift moves by 5. A far one is a standing order"),
            (" ", "Reversing costs double, and turning a little"),
            ("[ ], wheel", "Turn the final facing; right-click faces a place"),
            ("a", "Plan what Auto would do, and say why"),
            ("j", "Use the jump pack: 8 ranges over anything, once"),
        ),
    ),
    (
        "Firing",
        (
            ("Tab, click", "Choose the target"),
            ("1-9, h", "Hold or free one weapon, or all. Lasers drain the next move"),
            ("m, right-click", "Aim mortars at the cursor"),
        ),
    ),
    (
        "Any time",
        (
            ("Enter", "Commit, or go on to a squad's next unit. With no plan, hold"),
            ("u, Esc", "Undo the plan"),
            ("Space", "Skip the playback, or see the last turn again"),
            ("t", "Name your target, or while moving the next enemy, as the team's"),
            ("c  p", "Chat with all or your team; ping the cursor's place for your team"),
            ("z  l  n  q", "Zoom, log, next unit of a squad, quit"),
        ),
    ),
    (
        "The panel",
        (
            ("chassis", "Once a facing is gone, hits go inside. Losing all of the chassis,"),
            ("control, life", "the control or the life support destroys a tank"),
            ("reactor", "Gives the energy that both moves the tank and fires lasers"),
            ("battery", "Keeps unspent energy for the next turn"),
            ("0-15 [24]", "A weapon's reach, and its rounds left"),
            ("repair", "Points of repair left for the whole match"),
            ("took", "The damage that your side has seen an enemy take"),
        ),
    ),
    (
        "The map",
        (
            ("1→  A←", "Your side has numbers and the enemy letters, with their headings"),
            ("A?  a?  A»", "Relayed by a teammate; last known place; off the screen"),
            ("*", "In the list, the team target. In the ring, the facing hit last"),
            ("+  o→", "Where you can go; where you would end up"),
            ("↟ : ~ = #", "Woods, rough, water, road, building. Browner ground is higher"),
            ("·", "Ground that you can see. The rest is dark and bare"),
            ("!  /", "The field will close here next; has closed, and burns"),
        ),
    ),
)
