import re

import pytest
from typer.main import get_command

from battlerange.cli import app
from brg_engine.errors import InputError, InputWarning
from brg_maps.catalog import locate
from brg_server.config import Config, read_config, settings_from


def own_map(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = locate("map", "arena").read_text()
    path.write_text(re.sub(r'(?m)^name = ".*"', f'name = "{name}"', text, count=1))


def test_every_flag_is_a_key_with_the_same_default():
    flags = {p.name: p.default for p in get_command(app).commands["serve"].params if not p.hidden}
    del flags["config"]
    defaults = {key: getattr(Config(), key) for key in Config.__struct_fields__}
    assert flags == defaults | {"bots": "", "rotation": ""}


def test_paths_start_from_the_file_and_keep_their_spelling(tmp_path):
    own_map(tmp_path / "My Maps" / "Big_One.toml", "Big One")
    file = tmp_path / "club.toml"
    file.write_text(
        'Ready-Check = "yes"\ndata = "d"\nrotation = ["My Maps/Big_One.toml", "hills, random"]'
    )
    config = read_config(file)
    assert config.ready_check and config.folder == tmp_path / "d"
    assert settings_from(config).rotation == ("Big One", "Rolling Hills", "Random")
    assert settings_from(read_config(file, {"map": "arena"})).rotation == ("Arena",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seats = 2\nclok = 5", "line 2: unknown key 'clok'.*clock"),
        ("port = 70000", "port must be a whole number from 0 to 65535"),
        ("clock = nan", "clock must be a number"),
        ("seed = -1", "seed must be"),
        ("password = 1234", "text in quotes"),
        ('rotation = ["hils"]', "hills"),
        ('mode = "assault"\nrotation = ["hills"]', "(?i)assault"),
        ('library = "nowhere"', "not a folder"),
        (f'greeting = "{"x" * 301}"', "at most 300"),
        ("format = 2", "format 2"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, words):
    (tmp_path / "club.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        settings_from(read_config(tmp_path / "club.toml"))


def test_the_hosts_own_maps_are_on_offer_and_a_broken_one_spoils_nothing(home):
    own_map(home / "maps" / "mine.toml", "Mine")
    own_map(home / "maps" / "tweaked.toml", "Forest")
    (home / "maps" / "broken.toml").write_text("format = 1\nname = ")
    with pytest.warns(InputWarning, match=r"broken\.toml.*not on offer"):
        maps = settings_from(Config()).catalog.maps
    assert {"Mine", "tweaked", "Forest"} <= maps.keys() and maps["tweaked"] != maps["Forest"]
