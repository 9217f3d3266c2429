"""What a bot is worth: the two objectives, and the front that they give a population."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from brg_engine.types.setup import Setup
from brg_engine.types.views import Result
from brg_lab.entrants import Entrant, maker_for
from brg_lab.evolution.checkpoint import Member, Score
from brg_lab.game import play


@dataclass(frozen=True)
class Bout:
    setup: Setup
    seed: int
    opponent: Entrant


def judge(job: tuple[Entrant, Sequence[Bout]]) -> Score:
    """The bot's mean score as team 1."""
    bot, bouts = job
    scores = [
        score_of(play(b.setup, b.seed, [maker_for(bot), maker_for(b.opponent)]).result)
        for b in bouts
    ]
    return round(fmean(s[0] for s in scores), 6), round(fmean(s[1] for s in scores), 6)


def score_of(result: Result) -> Score:
    """Damage is the share of a side's value that is gone at the end, so repairs count."""
    ours, theirs = (side.values[-1] / max(1, side.values[0]) for side in result.strength)
    return 1 - theirs, ours


def front_of(members: Sequence[Member]) -> list[Member]:
    """Those that no other beats on both objectives, from the most damage done to the least."""
    front: list[Member] = []
    for member in sorted(members, key=lambda member: member.score, reverse=True):
        if not front or member.score[1] > front[-1].score[1]:
            front.append(member)
    return front


def hypervolume(members: Sequence[Member]) -> float:
    """The area between the front and (0, 0); at most 1."""
    area = floor = 0.0
    for done, kept in (member.score for member in front_of(members)):
        area, floor = area + done * (kept - floor), kept
    return round(area, 6)


def champions(members: Sequence[Member]) -> dict[str, Member]:
    """The front's two ends, and whichever is nearest to halfway between them."""
    front = front_of(members)
    attack, evasive = front[0], front[-1]

    def lean(member: Member) -> float:
        done, kept = (
            (member.score[n] - attack.score[n]) / (evasive.score[n] - attack.score[n] or 1)
            for n in (0, 1)
        )
        return abs(done + kept - 1)

    return {"attack": attack, "balanced": min(front, key=lean), "evasive": evasive}
