"""Battle Range: a simultaneous-turn tank tactics game for the terminal."""

__version__ = "0.1.0"
