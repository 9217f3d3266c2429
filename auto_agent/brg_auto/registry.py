"""The stock bots, by name."""

from functools import partial

from brg_auto.auto import Auto, Stage
from brg_auto.bot import BotMaker, Idle
from brg_engine.errors import InputError, suggest

DIFFICULTIES = {"easy": "auto:facing", "normal": "auto:circles", "hard": "auto"}

BOTS: dict[str, BotMaker] = {
    "idle": Idle,
    "auto": Auto,
    **{f"auto:{stage.name.lower()}": partial(Auto, stage=stage) for stage in Stage},
}


def find_bot(name: str) -> BotMaker:
    key = name.strip().lower()
    if maker := BOTS.get(DIFFICULTIES.get(key, key)):
        return maker
    raise InputError(f"no bot is called {name!r:.60}; {suggest(key[:60], [*BOTS, *DIFFICULTIES])}")
