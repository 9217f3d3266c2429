"""The editions of the rules.

Journals and replays hold orders, which are played again. So a correction that would change how a
stored match comes out starts a new edition, and each match is played by the one it began under.
"""

from typing import Final

FIRST: Final = 1  # release 0.1.0, which stored no edition
FAIR_TIES: Final = 2  # no tie is broken by the compass, or by a team's number
LATEST: Final = FAIR_TIES
