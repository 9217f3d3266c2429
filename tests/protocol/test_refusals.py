import pytest

from brg_engine.errors import InputError
from brg_protocol.client.session import as_error
from brg_protocol.errors import LinkError
from brg_protocol.messages import Code, Down, Fault, Refused
from brg_protocol.transport import codec
from tests.support.bus import Bus, seated


@pytest.mark.parametrize(
    ("password", "problem"), [("", "it needs a password"), ("trout", "the password is wrong")]
)
def test_a_password_is_refused_with_its_code_and_the_sentence_that_old_clients_know(
    password, problem
):
    (refusal,) = Bus(password=b"swordfish").join(password=password).heard(Refused)[:1]
    error = as_error(refusal)
    assert refusal.code == error.code == Code.PASSWORD
    assert refusal.reason == str(error) == f"the server refused: {problem}; pass --password"
    assert (error.problem, error.remedy) == (f"the server refused: {problem}", "pass --password")
    assert isinstance(error, InputError)


def test_a_match_that_has_begun_is_refused_with_its_code():
    bus, red, _ = seated()
    error = as_error(bus.join("Late", match=red.roster.match).heard(Refused)[0])
    assert (error.code, error.problem) == (Code.BEGUN, "that match has begun")
    assert str(error) == "that match has begun; add --watch to watch it"
    assert isinstance(error, LinkError)


def test_a_server_that_sends_no_code_is_still_known_to_want_a_password():
    error = as_error(Refused(Fault.INVALID, "it needs a password; pass --password"))
    assert (error.code, error.problem) == (Code.PASSWORD, "it needs a password")


@pytest.mark.parametrize("code", ["", "banned", Code.PASSWORD])
def test_a_sentence_with_no_known_remedy_stays_whole(code):
    sent = Refused(Fault.REMOVED, "not today; come back later", code=code)
    error = as_error(codec.decode(codec.encode(sent), Down))
    assert (error.code, error.problem, error.remedy) == (code, sent.reason, "")
    assert str(error) == sent.reason
