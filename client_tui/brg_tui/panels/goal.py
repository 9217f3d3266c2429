"""What a mode asks for and how it stands, in words."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.types.board import Board, Site
from brg_engine.types.rules import Rules
from brg_engine.types.views import Briefing
from brg_tui.colors import BAD, STRONG
from brg_tui.words import part


def standing(briefing: Briefing, board: Board) -> Iterator[Text]:
    """For the header."""
    if gauntlet := briefing.gauntlet:
        yield Text(f"generation {gauntlet.generation}, wave {board.wave} of {len(gauntlet.waves)}")
        lives = f"{board.lives} spare {'life' if board.lives == 1 else 'lives'}"
        yield Text(lives, STRONG if board.lives else BAD)


def about_site(site: Site, rules: Rules) -> str:
    kit = rules.gauntlet.kits[site.name]
    changes = [f"{len(kit.weapons)}× {part(kit.weapons[0])}"] if kit.weapons else []
    shares = {"armor": kit.armor, "reactor": kit.reactor}
    changes += [f"{share - 100:+}% {name}" for name, share in shares.items() if share != 100]
    return f"{site.name} refit: {', '.join(changes)}"
