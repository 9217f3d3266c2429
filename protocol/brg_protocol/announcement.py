"""A server's signed word of who it is, and of the key to seal to for this boot."""

from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from brg_engine.types.bounds import Count, Name
from brg_protocol.errors import Malformed
from brg_protocol.transport import codec
from brg_protocol.transport.channel import KEY_BYTES

Key = Annotated[bytes, Meta(min_length=KEY_BYTES, max_length=KEY_BYTES)]

_MAX_BYTES = 16 * 1024


class Announcement(Struct, frozen=True):
    name: Name
    versions: tuple[Count, ...]
    signing_key: Key
    sealing_key: Key

    @property
    def id(self) -> str:
        return server_id(self.signing_key)


def server_id(signing_key: bytes) -> str:
    """The key's fingerprint, so naming a server by its id also vouches for its key."""
    return sha256(signing_key).hexdigest()[:16]


def sign(announcement: Announcement, key: SigningKey) -> bytes:
    """The Ed25519 signature, 64 bytes, and then the msgpack body."""
    return bytes(key.sign(codec.encode(announcement)))


def verify(payload: bytes) -> Announcement | None:
    if len(payload) > _MAX_BYTES:
        return None
    try:
        announcement: Announcement = codec.decode(payload[64:], Announcement)
        VerifyKey(announcement.signing_key).verify(payload)
    except (Malformed, CryptoError):
        return None
    return announcement
