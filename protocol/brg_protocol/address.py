"""Where a broker is."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from brg_engine.errors import InputError

DEFAULT_PORT = 1883


@dataclass(frozen=True)
class Address:
    host: str
    port: int = DEFAULT_PORT
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads `HOST[:PORT]` or `mqtt://[USER:PASSWORD@]HOST[:PORT]`."""
        text = text.strip()
        try:
            url = urlsplit(text if "://" in text else f"mqtt://{text}")
            host, port = url.hostname or "", DEFAULT_PORT if url.port is None else url.port
            host.encode("idna")
            if url.scheme == "mqtt" and host and port and not url.path.strip("/"):
                user, password = url.username, url.password
                return cls(host, port, user and unquote(user), password and unquote(password))
        except ValueError:
            pass
        shown = text.rpartition("@")[2]
        raise InputError(f"{shown!r:.80} is not an address; write HOST or HOST:PORT (1 to 65535)")

    @property
    def url(self) -> str:
        """With the credentials, which `str` leaves out."""
        login = (
            f"{quote(self.username, '')}:{quote(self.password or '', '')}@" if self.username else ""
        )
        return f"mqtt://{login}{self}"

    def as_a_player(self) -> "Address":
        """A user's name without its password, which the server keeps in a file, is left out."""
        return self if self.password else Address(self.host, self.port)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
