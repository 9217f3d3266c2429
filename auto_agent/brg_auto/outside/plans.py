"""The names by which a Python bot is called, and what a near miss was probably meant to be."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

PLANS = ("plan_motion", "plan_fire")
METHODS = (*PLANS, "decide")

_SPELLINGS = {
    "plan_motion": ("planmotion", "planmove", "planmoving", "motionplan", "moveplan"),
    "plan_fire": ("planfire", "planshots", "planshooting", "planattack", "fireplan"),
}
# As the names of functions these could be anything, so only a method is matched with them.
_SHORT = {"plan_motion": ("motion", "move"), "plan_fire": ("fire", "shoot"), "decide": ("decide",)}


def meant(name: str, *, method: bool) -> str | None:
    tables = (_SPELLINGS, _SHORT) if method else (_SPELLINGS,)
    plans = {word: plan for table in tables for plan, words in table.items() for word in words}
    near = get_close_matches(name.lower().replace("_", ""), plans, 1, 0.78)
    return plans[near[0]] if near else None


def misspellings(names: Iterable[str], written: Collection[str], *, method: bool) -> list[str]:
    """A remark on each name that is close to a plan which the author has not `written`."""
    return [
        f"{name} is never called; did you mean {plan}?"
        for name in names
        if (plan := meant(name, method=method)) and plan not in written
    ]


def is_stock(kind: type) -> bool:
    return kind.__module__.startswith("brg_auto.")


def why_idle(kind: type) -> str | None:
    """The misspellings in a class that is built on Bot alone and overrides none of its plans."""
    own = [name for base in kind.__mro__ if not is_stock(base) for name in vars(base)]
    if sum(map(is_stock, kind.__mro__)) > 1 or any(name in METHODS for name in own):
        return None
    methods = [name for name in own if callable(getattr(kind, name, None))]
    return " ".join(misspellings(methods, (), method=True)) or None
