"""The real 0.1.0 meets tables with rulesets, and the lobby meets a server that has none."""

import asyncio
import json
import re

import pytest

from brg_maps.catalog import BLITZ, load_blueprint, load_rules
from brg_protocol.address import Address
from brg_protocol.client.session import Session
from brg_protocol.messages import Sit
from tests.promises.standard import is_standard, played_under
from tests.promises.test_old_program import PYTHON, old_path, running  # noqa: F401 (a fixture)
from tests.support.bus import new_hello
from tests.support.client import piloted
from tests.support.live import live_server, until
from tests.support.processes import PATIENCE, Terminal, serving


@pytest.fixture
def release(request):
    return request.getfixturevalue("old_path")


def test_its_bots_get_a_standard_table_on_a_server_of_blitz(release):
    with (
        serving("--rules=blitz", "--map=arena", "--bots=2:idle") as (server, address),
        running(release, "auto", address) as bot,
    ):
        assert (bot.communicate(timeout=PATIENCE)[1], bot.returncode) == ("", 0)
        result = next(e for e in map(json.loads, server.stdout) if e["event"] == "result")
    assert is_standard(played_under(result["replay"]))


async def test_its_player_is_told_to_upgrade_until_the_host_chooses_standard(release, tmp_path):
    def joining(address):
        command = "env", f"PYTHONPATH={release}", *PYTHON, "-m", "battlerange"
        return Terminal(*command, "join", address, "--name=Gray")

    async with (
        live_server(tmp_path, rules=load_rules(BLITZ), hosted=True) as live,
        piloted(live.session("Red", create=True)) as host,
    ):
        await host.sees("start when ready")
        with joining(live.address) as guest:
            await asyncio.to_thread(guest.wait_for, "exit status 2")
            assert b"(Blitz) need a newer release; upgrade Battle Range to join it" in guest.output
        await host.sees("Gray could not join: their release is too old for Blitz")
        await host.choose("Rules", "left")
        await host.sees("‹ Standard ›")
        with joining(live.address) as guest:
            await asyncio.to_thread(guest.wait_for, "waiting for its creator")
            await host.press("right")
            await host.sees("Gray has an older release")
            await host.press("s")
            await asyncio.to_thread(guest.wait_for, "Turn 1")


async def test_todays_lobby_sets_up_and_starts_a_match_on_its_server(release):
    with running(release, "serve", "--bind=127.0.0.1", "--port=0", "--json") as server:
        listening = json.loads(server.stdout.readline())
        place = Address("127.0.0.1", listening["port"]), listening["server"]
        sit = Sit(None, (load_blueprint("lancer"), load_blueprint("raider")), create=True)
        async with piloted(Session(*place, new_hello("Red"), sit)) as player:
            await player.choose("Units each", "right")
            await player.sees("Units each  ‹ 2 ›")
            assert not re.search("Rules|Aeros", player.text)
            await player.choose("Add a bot", "enter")
            await player.choose("Start", "enter")
            await until(lambda: player.screen)
            assert [unit.design.name for unit in player.battle.view.units] == ["Lancer", "Raider"]
