"""Each member of `Mode` is defined by the module of its name, as that module's `MODE`."""

from importlib import import_module

from brg_engine.referee.mode import ModeDefinition
from brg_engine.types.setup import Mode

MODES: dict[Mode, ModeDefinition] = {
    mode: import_module(f"{__name__}.{mode.name.lower()}").MODE for mode in Mode
}
