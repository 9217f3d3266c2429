import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.views import Stoppage
from brg_protocol.commands import Call, Control
from brg_server.core.outputs import Entrant, MatchRecord
from brg_server.storage.history import History
from tests.support.bus import seated


@pytest.fixture(scope="module")
def won_by_blue():
    bus, red, _ = seated()
    bus.ask(red, Call(Control.SURRENDER))
    return next(report for report in bus.reports if isinstance(report, MatchRecord))


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "history.sqlite")


def between(record, loser, winner, name="a"):
    entrants = tuple(Entrant(each or "Guest", each, each, False) for each in (loser, winner))
    return record._replace(name=name, entrants=entrants)


def table(history):
    return [(account.name, account.games, account.wins) for account in history.accounts()]


def test_a_match_that_is_filed_twice_counts_once(history, won_by_blue):
    history.add(between(won_by_blue, "Red", "'; DROP TABLE x"), 1)
    once = history.accounts()
    history.add(between(won_by_blue, "Red", "'; DROP TABLE x"), 2)
    assert history.accounts() == once and history.check() == 1
    assert table(history) == [("'; DROP TABLE x", 1, 1), ("Red", 1, 0)]
    assert once[0].rating > 1000 > once[1].rating
    assert history.latest(5)[0][1].outcome == "'; DROP TABLE x beat Red, by surrender"


def test_guests_and_aborted_matches_are_remembered_but_not_rated(history, won_by_blue):
    aborted = replace(won_by_blue.result, winner=None, stoppage=Stoppage.ABORT)
    history.add(between(won_by_blue, "Red", "Blue")._replace(result=aborted), 1)
    history.add(between(won_by_blue, "", "Blue", "b"), 2)
    assert table(history) == [("Blue", 1, 1)]
    assert [name for name, _ in history.latest(5)] == ["b", "a"]


def test_playing_oneself_moves_no_rating(history, won_by_blue):
    history.add(between(won_by_blue, "Bot", "Bot"), 1)
    assert table(history) == [("Bot", 1, 0)] and history.accounts()[0].rating == 1000


def test_a_damaged_history_is_named_and_left_alone(history):
    history.path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"history\.sqlite is damaged"):
        history.check()
    assert history.path.read_bytes() == b"not a database" * 100
