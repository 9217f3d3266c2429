import pytest
from msgspec import Struct, field

from brg_engine.errors import InputError
from brg_engine.types.bounds import Count
from brg_maps.document import read_document
from brg_maps.schema import fit


class Mechanics(Struct, frozen=True):
    ramming: bool = False
    smoke: bool = True
    mines: Count = 3


class Ruleset(Struct, frozen=True):
    mechanics: Mechanics = Mechanics()
    limits: dict[str, Count] = field(default_factory=dict)
    night: bool | None = None


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "mine.toml"
        path.write_text(f"format = 1\n{text}\n")
        return fit(read_document(path), Ruleset)

    return load


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        (True, ["true", '"TRUE"', '"yes"', '" On "', "1"]),
        (False, ["false", '"False"', '"No"', '"off"', "0"]),
    ],
)
def test_true_and_false_are_read_however_they_are_spelled(load, meant, spellings):
    for word in spellings:
        found = load(f"night = {word}\n[mechanics]\nramming = {word}\nSmoke = {word}")
        assert found == Ruleset(Mechanics(meant, meant), night=meant)


@pytest.mark.parametrize("word", ["'maybe'", "''", "2", "0.5", "[]", "{}"])
def test_anything_else_is_refused_with_its_line(load, word):
    with pytest.raises(InputError) as refusal:
        load(f"[mechanics]\nramming = {word}")
    assert f"line 3: mechanics.ramming must be true or false, not {word}" in str(refusal.value)


def test_a_missing_field_or_table_takes_its_default(load):
    assert load("") == load("[mechanics]") == Ruleset()
    assert load("[mechanics]\nramming = true").mechanics == Mechanics(True, True, 3)
