"""Puts a replay together from its chunks."""

from dataclasses import dataclass

from brg_protocol.messages import Chunk, Fetch


@dataclass(frozen=True)
class ReplayFile:
    name: str
    data: bytes


class Download:
    def __init__(self, match: str) -> None:
        self.is_done = False
        self._match = match
        self._data = bytearray()

    def request(self) -> Fetch:
        return Fetch(self._match, len(self._data))

    def wants(self, chunk: Chunk) -> bool:
        return not self.is_done and (chunk.match, chunk.offset) == (self._match, len(self._data))

    def add(self, chunk: Chunk) -> ReplayFile | None:
        """The file, if this chunk completes it."""
        self._data += chunk.data
        self.is_done = len(self._data) >= chunk.size or not chunk.data
        if self._data and len(self._data) == chunk.size:
            return ReplayFile(chunk.name, bytes(self._data))
        return None
