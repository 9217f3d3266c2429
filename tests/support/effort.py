"""`THOROUGH=1 make test` tries every variant, and ten times as many generated examples."""

import os

from hypothesis import settings

THOROUGH = os.environ.get("THOROUGH", "") not in ("", "0")


def examples(count):
    return settings(max_examples=count * (10 if THOROUGH else 1))


def usually(usual, every):
    return every if THOROUGH else usual
