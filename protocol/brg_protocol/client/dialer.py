"""The client's end of one connection: find the server's key, say hello, then seal and open."""

from contextlib import suppress

from nacl.public import PrivateKey

from brg_protocol.announcement import verify
from brg_protocol.errors import Unknown
from brg_protocol.messages import Down, Hello, Up, Welcome
from brg_protocol.transport import topics
from brg_protocol.transport.channel import NO_CHANNEL, Channel, Direction, Forged
from brg_protocol.transport.topics import Packet


class Dialer:
    """Its client id and its key are new on every connection."""

    def __init__(self, server: str, hello: Hello) -> None:
        self.server = server
        self.client_id = topics.new_client_id()
        self.server_restarted = False  # it has announced another key since
        self._announcement = b""
        self._hello = hello
        self._key = PrivateKey.generate()
        self._channel: Channel | None = None

    @property
    def stage(self) -> int:
        """0 until the server's key is known, 1 until it has answered the hello, and then 2."""
        return 0 if self._channel is None else 1 if self._channel.id == NO_CHANNEL else 2

    @property
    def is_open(self) -> bool:
        return self.stage == 2

    def subscriptions(self) -> list[str]:
        return [topics.ANNOUNCE, topics.down(self.server, self.client_id)]

    def knock(self) -> Packet:
        """The next step of the handshake, to be repeated until the channel is open."""
        return self.seal(self._hello) if self._channel else Packet(topics.WHO, b"?")

    def seal(self, message: Up) -> Packet:
        assert self._channel is not None
        payload = bytes(self._key.public_key) + self._channel.seal(message)
        return Packet(topics.up(self.server, self.client_id), payload)

    def open(self, packet: Packet) -> Down | None:
        """Raises Malformed for a message that the server did send, and that cannot be read."""
        with suppress(Forged, Unknown):
            if packet.topic == topics.ANNOUNCE:
                self._hear_announcement(packet.payload)
            elif self._channel:
                opened: tuple[bytes, Down] = self._channel.open(packet.payload, Down)
                channel_id, message = opened
                if isinstance(message, Welcome):
                    self._channel.id = channel_id
                return message
        return None

    def _hear_announcement(self, payload: bytes) -> None:
        if (
            payload != self._announcement
            and (server := verify(payload))
            and server.id == self.server
        ):
            if self._channel is None:
                self._channel = Channel(self._key, server.sealing_key, Direction.UP)
                self._announcement = payload
            else:
                self.server_restarted = True
