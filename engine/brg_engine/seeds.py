"""One-way derivation of every random number from a match's seed."""

from hashlib import blake2b

SEED_BITS = 128


def derive(seed: int, *key: int | str) -> int:
    """A 128-bit number that depends on the seed and the key, and reveals neither."""
    return digest("/".join(map(str, (seed, *key))))


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=SEED_BITS // 8).digest(), "big")


def long_digest(text: str) -> bytes:
    return blake2b(text.encode()).digest()


def game_seed(seed: int, game: int) -> int:
    """The seed of one game in a series. Game 0 uses the series' own, so it can be played again."""
    return derive(seed, "game", game) if game else seed
