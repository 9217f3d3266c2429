"""Who is who: the key by which a server knows a player, and what the admin holds against one."""

from collections.abc import Collection
from hashlib import sha256
from itertools import count

from msgspec import Struct, field

from brg_engine.text import NAME_CHARACTERS, NAME_COLUMNS, columns, slug
from brg_protocol.messages import Hello

KEY_DIGITS = 16


class Sanctions(Struct):
    """By key, each with the name that its player last had."""

    format: int = 1
    banned: dict[str, str] = field(default_factory=dict)
    muted: dict[str, str] = field(default_factory=dict)

    def bans(self, hello: Hello) -> bool:
        """A guest has a new key at each visit, so there only the name can tell."""
        is_namesake = hello.guest and slug(hello.name) in map(slug, self.banned.values())
        return is_namesake or key_of(hello) in self.banned

    def mutes(self, key: str) -> bool:
        return key in self.muted


def key_of(hello: Hello) -> str:
    """A digest, which is safe to store and to show. Release 0.1.0 has only its token to go by."""
    return token_key(hello.key or hello.token)


def token_key(token: bytes) -> str:
    return sha256(token).hexdigest()[:KEY_DIGITS]


def account_of(hello: Hello) -> str:
    """What a rating belongs to. A person has one under any name, and each of their bots another."""
    if hello.guest:
        return ""
    return f"{key_of(hello)}/{hello.name}" if hello.bot else key_of(hello)


def house_account(bot: str) -> str:
    return f"bot:{bot}"


def unique_name(name: str, taken: Collection[str]) -> str:
    """The name, with a number after it if somebody has it already."""
    known = set(map(slug, taken))
    if slug(name) not in known:
        return name
    while columns(name) > NAME_COLUMNS - 4 or len(name) > NAME_CHARACTERS - 4:
        name = name[:-1]
    return next(new for n in count(2) if slug(new := f"{name.rstrip()} {n}") not in known)
