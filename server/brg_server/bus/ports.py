"""Takes a TCP port, if no other program has it."""

import errno
import os
import socket

from brg_protocol.errors import LinkError
from brg_server.core.settings import MAX_CONNECTIONS


def listen(bind: str, port: int, flag: str = "--port") -> socket.socket:
    """Raises LinkError, whose remedy names the flag that gave the port."""
    family = socket.AF_INET6 if ":" in bind else socket.AF_INET
    try:
        # Windows and macOS let a socket bind every interface while another program has the port
        # on one of them. That program would then get the connections, so each is tried first.
        for host in _covered_by(bind):
            try:
                socket.create_server((host, port), family=family).close()
            except OSError as error:
                if error.errno != errno.EADDRNOTAVAIL:  # as on an adapter that is unplugged
                    raise
        return socket.create_server((bind, port), family=family, backlog=MAX_CONNECTIONS)
    except (OSError, TypeError, OverflowError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise LinkError(f"port {port} is already in use; choose another with {flag}") from None
        cause = os.strerror(code).lower() if code and code > 0 else "no such address"
        raise LinkError(
            f"cannot listen on {bind}:{port} ({cause}); check --bind and {flag}"
        ) from None


def _covered_by(bind: str) -> list[str]:
    if bind in ("0.0.0.0", ""):
        from brg_protocol.discovery import lan_addresses  # a solo game is spared the import

        return ["127.0.0.1", *lan_addresses(bind)]
    return ["::1"] if bind == "::" else []
