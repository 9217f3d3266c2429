"""The sealed channel between one client and the server. The broker is trusted with nothing.

A sealed message is a NaCl box, with a random nonce, around:

    direction (1) | channel id (16) | counter (8) | compressed (1) | length (4) | body | padding

On the up topic a box is preceded by the client's public key, which is how a hello is opened.
"""

import struct
import zlib
from enum import IntEnum
from typing import Any

from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey

from brg_protocol.errors import Malformed
from brg_protocol.transport import codec

MAX_PACKET = 256 * 1024
MAX_BODY = 4 * 2**20  # decompressed
KEY_BYTES = 32
NO_CHANNEL = bytes(16)

_HEADER = struct.Struct(">B16sQ?I")
_COMPRESS_FROM = 2048
# Bodies are padded up to one of these, so that a packet's size says little of what is in it.
_SIZES = (*(512 << power for power in range(9)), MAX_PACKET - 1024)


class Direction(IntEnum):
    """Sealed with each message, since both ends share a key and a box could be reflected."""

    UP = 1
    DOWN = 2


class Forged(Exception):
    """A packet that is not the peer's next on this channel. It gets no answer."""


class Channel:
    def __init__(self, own: PrivateKey, peer: bytes, sending: Direction) -> None:
        try:
            self._box = Box(own, PublicKey(peer))
        except (CryptoError, ValueError):
            raise Forged from None
        self._sending = sending
        self._sent = 0
        self._received = 0
        self.id = NO_CHANNEL

    def count_on_from_peer(self) -> None:
        """For a channel made afresh for each message, so that no answer looks like a repeat."""
        self._sent = min(max(0, self._received - 1), 2**32)

    def seal(self, message: Struct) -> bytes:
        body = codec.encode(message)
        compressed = len(body) >= _COMPRESS_FROM
        if compressed:
            body = _deflate(body)
        self._sent += 1
        plain = _HEADER.pack(self._sending, self.id, self._sent, compressed, len(body)) + body
        size = next((size for size in _SIZES if size >= len(plain)), len(plain))
        return bytes(self._box.encrypt(plain.ljust(size, b"\0")))

    def open(self, sealed: bytes, kind: Any) -> tuple[bytes, Any]:
        """The channel id that the message was sealed under, and the message.

        Raises Forged for what the peer did not send, or sent before, and Malformed for a bad body.
        """
        if len(sealed) > MAX_PACKET:
            raise Forged
        try:
            plain = self._box.decrypt(sealed)
            direction, channel, counter, compressed, length = _HEADER.unpack_from(plain)
        except (CryptoError, struct.error):
            raise Forged from None
        elsewhere = self.id != NO_CHANNEL and channel not in (self.id, NO_CHANNEL)
        if direction == self._sending or counter <= self._received or elsewhere:
            raise Forged
        self._received = counter
        body = plain[_HEADER.size : _HEADER.size + length]
        return channel, codec.decode(_inflate(body) if compressed else body, kind)


def _deflate(body: bytes) -> bytes:
    """With small tables: setting up the usual ones takes as long as compressing a view."""
    deflater = zlib.compressobj(level=1, wbits=13, memLevel=5)
    return deflater.compress(body) + deflater.flush()


def _inflate(body: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(body, MAX_BODY)
    except zlib.error:
        raise Malformed("the body does not decompress") from None
    if not inflater.eof:
        raise Malformed("the body is cut short, or over the limit of 4 MiB decompressed")
    return data
