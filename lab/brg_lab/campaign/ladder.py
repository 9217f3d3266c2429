"""The enemy's climb through Auto's stages, what is said of each, and the three difficulties."""

from typing import NamedTuple

from brg_engine.types.gauntlet import Difficulty


class Rung(NamedTuple):
    bot: str
    tanks: int
    armor: int  # percent of the stock designs'
    learned: str
    flaw: str


class Level(NamedTuple):
    armor: int  # the enemy's, in percent of its rung's
    salvage: int  # percent of every reward
    finale: Rung
    about: str


_RUNGS = (
    Rung(
        "auto:original",
        2,
        120,
        "Auto knows one thing: drive at the nearest tank and fire.",
        "It always shows you its nose, so keep hitting that one plate.",
    ),
    Rung(
        "auto:facing",
        3,
        90,
        "Auto has learned to turn its thickest front plate toward you.",
        "It watches only the nearest tank, so send another around its side.",
    ),
    Rung(
        "auto:flee",
        3,
        100,
        "Auto has learned to run when it is badly hurt.",
        "Even its long guns still charge. Wait for them on overwatch.",
    ),
    Rung(
        "auto:range",
        3,
        105,
        "Auto has learned to hold the range that suits its guns.",
        "It stops there, or backs up slowly. A tank that stands is easy to hit.",
    ),
    Rung(
        "auto:circles",
        3,
        105,
        "Auto has learned to circle you, so it is harder to hit.",
        "Each tank knows only what it sees. Use cover, and fight one at a time.",
    ),
    Rung(
        "auto:comms",
        3,
        110,
        "Auto's tanks now tell each other where you are.",
        "Each still fires at the nearest, so lead with your thickest armor.",
    ),
    Rung(
        "auto:team",
        3,
        110,
        "Auto's tanks now gang up on one target.",
        "They never brace or sprint. Brace the one they pick, and flank.",
    ),
    Rung(
        "auto",
        3,
        105,
        "Auto has learned to jump, brace, sprint and keep watch.",
        "It watches any tank that has just moved. Stand still, and it wastes a turn.",
    ),
)
_VETERAN = Rung(
    "veteran",
    3,
    110,
    "Auto has become Veteran. It reads the map and guards its flanks.",
    "It expects you to do what you did before. Change your habits.",
)
_TACTICIAN = Rung(
    "tactician",
    3,
    110,
    "Auto has become Tactician. It plays out your replies before it moves.",
    "It must guess at what it cannot see. Stay hidden, and strike together.",
)

LEVELS = {
    Difficulty.EASY: Level(60, 150, _VETERAN, "Thin enemy armor, and more salvage. Start here."),
    Difficulty.NORMAL: Level(100, 100, _VETERAN, "Every mistake costs. It ends with Veteran."),
    Difficulty.HARD: Level(110, 90, _TACTICIAN, "Thicker armor, less salvage, and Tactician."),
}


def rung_at(step: int, difficulty: Difficulty) -> Rung:
    return (*_RUNGS, LEVELS[difficulty].finale)[step]
