"""Serves a server's figures for Prometheus to collect."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import prometheus_client as prometheus

from brg_protocol.errors import LinkError
from brg_server.core import notices
from brg_server.core.outputs import Notice
from brg_server.core.server import Server
from brg_server.core.table import State

_COUNTED: dict[type[Notice], tuple[str, str]] = {
    notices.Joined: ("joins", "Times that somebody joined a table"),
    notices.Started: ("matches_started", "Matches begun"),
    notices.Finished: ("matches_finished", "Matches that reached a result"),
    notices.Turned: ("turns", "Turns resolved"),
    notices.WrongPassword: ("wrong_passwords", "Wrong passwords and admin secrets"),
    notices.AdminActed: ("admin_acts", "Acts of the admin"),
    notices.Trouble: ("errors", "Problems that the log reports"),
}


@contextmanager
def serving_metrics(
    server: Server, bind: str, port: int
) -> Iterator[tuple[int, Callable[[Notice], None]]]:
    """Gives the port, and a function to be told of each notice. Raises LinkError."""
    registry = prometheus.CollectorRegistry()
    prometheus.ProcessCollector(registry=registry)
    counters = {
        kind: prometheus.Counter(f"brg_{name}", about, registry=registry)
        for kind, (name, about) in _COUNTED.items()
    }
    tables = prometheus.Gauge("brg_tables", "Tables in each state", ["state"], registry=registry)
    for state in State:
        tables.labels(state.name.lower()).set_function(partial(_tables, server, state))
    players = prometheus.Gauge("brg_players", "Clients at tables", ["kind"], registry=registry)
    for kind in ("person", "bot"):
        players.labels(kind).set_function(partial(_players, server, kind == "person"))

    def count(notice: Notice) -> None:
        if counter := counters.get(type(notice)):
            counter.inc()

    try:
        http, _ = prometheus.start_http_server(port, bind, registry)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "no such address"
        raise LinkError(
            f"cannot listen on {bind}:{port} ({cause.lower()}); check --metrics and --metrics-bind"
        ) from None
    try:
        yield http.server_port, count
    finally:
        http.shutdown()
        http.server_close()


# These two run in the thread that answers Prometheus, so each takes a copy of the tables first.
def _tables(server: Server, state: State) -> int:
    return sum(table.state is state for table in list(server.tables.values()))


def _players(server: Server, are_people: bool) -> int:
    members = (member for table in list(server.tables.values()) for member in table.members)
    return sum(bool(m.token) and not m.left and m.is_person == are_people for m in members)
