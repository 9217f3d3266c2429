"""A stock name that a later release adds never hides a file that a user already has."""

import json
import os
import shutil
from pathlib import Path

import pytest

import brg_maps
from tests.promises.outputs import SAMPLES
from tests.promises.standard import opened
from tests.support.processes import brg

KINDS = {"design": "lancer", "map": "arena", "ruleset": "standard"}


def copy_named(source, target, name):
    target.parent.mkdir(parents=True, exist_ok=True)
    lines = source.read_text().splitlines()
    first = next(n for n, line in enumerate(lines) if line.startswith("name = "))
    target.write_text(
        "\n".join([*lines[:first], f"name = {json.dumps(name)}", *lines[first + 1 :]])
    )


@pytest.fixture
def stock(tmp_path):
    """The stock of a later release, which has a design, a map and a ruleset called `novel`."""
    later = shutil.copytree(Path(brg_maps.__file__).parent, tmp_path / "later" / "brg_maps")
    for kind, model in KINDS.items():
        folder = later / "stock" / f"{kind}s"
        copy_named(folder / f"{model}.toml", folder / "novel.toml", "Stock")
    return later / "stock"


def played_with(stock, design, battle_map, rules):
    """The names inside the three files that a match then uses."""
    folder = stock.parents[2]
    flags = "--designs", design, "--map", battle_map, "--rules", rules, "--replay=game.brg"
    environment = os.environ | {"PYTHONPATH": str(stock.parents[1])}
    done = brg("match", "auto", "idle", *flags, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr
    setup = opened(folder / "game.brg")["setup"]
    return [it["name"] for it in (setup["seats"][0]["designs"][0], setup["map"], setup["rules"])]


def test_a_users_file_keeps_its_name_and_the_stock_one_is_still_reached(stock, home):
    assert played_with(stock, *["novel"] * 3) == ["Stock"] * 3
    for kind, model in KINDS.items():
        copy_named(stock / f"{kind}s" / f"{model}.toml", home / f"{kind}s" / "Novel.toml", "Mine")
    assert played_with(stock, *["novel"] * 3) == ["Mine"] * 3
    assert played_with(stock, *["stock:novel"] * 3) == ["Stock"] * 3


def test_a_file_in_the_current_folder_keeps_its_name_too(stock, tmp_path):
    copy_named(SAMPLES / "map.toml", tmp_path / "novel", "Mine")
    assert played_with(stock, "stock:novel", "novel", "stock:novel") == ["Stock", "Mine", "Stock"]


def test_the_stock_names_of_the_first_release_still_mean_the_stock_files(stock, home):
    for kind, model in KINDS.items():
        copy_named(
            stock / f"{kind}s" / f"{model}.toml", home / f"{kind}s" / f"{model}.toml", "Mine"
        )
    assert "Mine" not in played_with(stock, *KINDS.values())


def test_a_folder_hides_no_stock_bot_of_the_first_release_and_stock_names_any(tmp_path):
    (tmp_path / "idle").mkdir()
    done = brg("match", "stock:auto", "idle", "--map=arena", "--seed=1", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["wins"] == [1, 0]
