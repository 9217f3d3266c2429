"""The admin's acts, the standings and downloads, on the real server and broker."""

import io
import os
import tarfile
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.views import Stoppage
from brg_protocol.client.errands import errand
from brg_protocol.client.session import Session
from brg_protocol.club import BACKUP, Act
from brg_protocol.commands import Call, Control, Say
from brg_protocol.errors import LinkError
from brg_protocol.messages import Hello, Refused, Remark, Roster, Sit, Update
from brg_server.core import notices
from brg_server.storage.data import read_admin_pass
from tests.server.test_presence import keyed
from tests.support.live import live_server, next_of


def server_id(live):
    return live.heard(notices.Listening)[0].server


def as_admin(live, folder):
    secret = bytes.fromhex(read_admin_pass(folder).secret)
    return errand(live.address, server_id(live), Hello("Admin", b"", admin=secret))


def session(live, hello, **request):
    return Session(live.address, server_id(live), hello, Sit(**request))


@asynccontextmanager
async def in_a_match(live, red=None):
    async with session(live, red or keyed("Red")) as one, session(live, keyed("Blue")) as other:
        await next_of(one, Update)
        await next_of(other, Update)
        yield one, other


async def test_a_player_cannot_act_as_the_admin(tmp_path):
    async with live_server(tmp_path) as live, in_a_match(live) as (red, _):
        async with errand(live.address, server_id(live), red.hello) as player:
            for act in Act:
                with pytest.raises(LinkError, match="only the server's admin"):
                    await player.admin(act, "Blue")
            async with as_admin(live, tmp_path) as admin:
                await admin.admin(Act.BACKUP)
                with pytest.raises(LinkError, match="no longer has"):
                    await player.download(BACKUP, print)
        async with errand(live.address, server_id(live), replace(red.hello, admin=b"x")) as liar:
            with pytest.raises(InputError, match="not this server's admin secret"):
                await liar.admin(Act.KICK, "Blue")
        assert [notice.act for notice in live.heard(notices.AdminActed)] == ["backup"]
        assert (await live.notice(notices.WrongPassword)).admin


async def test_a_ban_and_a_mute_outlast_a_restart_and_a_change_of_name(tmp_path):
    pest, loud = keyed("Pest"), keyed("Loud")
    async with live_server(tmp_path, seats=3) as live, as_admin(live, tmp_path) as admin:
        async with session(live, pest) as first, session(live, loud) as second:
            await next_of(second, Roster, lambda roster: len(roster.players) == 2)
            assert (await admin.admin(Act.BAN, "pest")).ok
            assert (await admin.admin(Act.MUTE, "Loud")).ok
            assert "banned" in (await next_of(first, Refused)).reason
        assert [each.name for each in (await admin.admin(Act.WHO)).attendance.banned] == ["Pest"]
    async with live_server(tmp_path, seats=3) as live, as_admin(live, tmp_path) as admin:
        for hello in (keyed("Saint", pest.key), replace(keyed("Pest"), guest=True)):
            async with session(live, hello) as again:
                with pytest.raises(InputError, match="banned"):
                    await again.answered()
        async with session(live, keyed("Quiet", loud.key)) as muted:
            await muted.answered()
            muted.command(Say("hello"))
            assert "muted" in (await next_of(muted, Refused)).reason
        assert not (await admin.admin(Act.UNBAN, "Loud")).ok
        assert (await admin.admin(Act.UNBAN, "Pest")).ok
        async with session(live, pest) as forgiven:
            assert await next_of(forgiven, Roster)


async def test_a_kicked_players_seat_goes_to_a_bot_and_the_admin_can_end_the_match(tmp_path):
    hello = keyed("Red")
    async with live_server(tmp_path) as live, as_admin(live, tmp_path) as admin:
        async with in_a_match(live, hello) as (red, blue):
            there = (await admin.admin(Act.WHO)).attendance.players
            assert {(each.name, each.doing) for each in there} == {
                ("Red", "playing"),
                ("Blue", "playing"),
            }
            await admin.admin(Act.SAY, "[b]last[/] round")
            await next_of(blue, Remark, lambda line: line.text == "Admin: [b]last[/] round")
            await admin.admin(Act.KICK, "Red")
            assert (await next_of(red, Refused)).ousted
            await next_of(blue, Remark, lambda line: line.text == "A bot is playing for Red")
            async with session(live, hello, match=there[0].match) as again:
                with pytest.raises(LinkError, match="removed from that match"):
                    await again.answered()
            await admin.admin(Act.END, there[0].match)
            assert (await live.notice(notices.Finished)).stoppage is Stoppage.ABORT
        assert (await admin.standings()).standings == ()


async def test_kicking_a_bot_by_name_spares_the_person_who_runs_it(tmp_path):
    owner = keyed("Owner")
    bot = replace(keyed("Auto", owner.key), bot=True)
    async with (
        live_server(tmp_path, seats=3) as live,
        session(live, owner) as person,
        session(live, bot),
        as_admin(live, tmp_path) as admin,
    ):
        await next_of(person, Roster, lambda roster: len(roster.players) == 2)
        await admin.admin(Act.KICK, "auto")
        await next_of(person, Roster, lambda roster: len(roster.players) == 1)


async def test_standings_replays_and_all_else_come_back_from_a_backup(tmp_path):
    hello, archive = keyed("Red"), io.BytesIO()
    async with live_server(tmp_path / "a") as live:
        async with in_a_match(live, hello) as (_, blue):
            blue.command(Call(Control.SURRENDER))
            finished = await live.notice(notices.Finished)
        async with in_a_match(live), as_admin(live, tmp_path / "a") as admin:
            (tmp_path / "a" / "ballast").write_bytes(os.urandom(300_000))
            await admin.admin(Act.BACKUP)
            await admin.download(BACKUP, archive.write)
    with tarfile.open(fileobj=io.BytesIO(archive.getvalue())) as opened:
        opened.extractall(tmp_path / "b", filter="tar")
    async with live_server(tmp_path / "b") as restored:
        assert server_id(restored) == server_id(live) and await restored.notice(notices.Resumed)
        async with errand(restored.address, server_id(live), keyed("New name", hello.key)) as visit:
            found, replay = await visit.standings(), io.BytesIO()
            await visit.download(found.matches[0].replay, replay.write)
    assert [(s.name, s.games, s.you) for s in found.standings] == [
        ("Red", 1, True),
        ("Blue", 1, False),
    ]
    assert replay.getvalue() == (tmp_path / "a" / finished.replay).read_bytes()


async def test_the_replay_of_an_unfinished_match_is_not_given_out(tmp_path):
    async with live_server(tmp_path) as live, in_a_match(live):
        pass
    (replay,) = (tmp_path / "replays").iterdir()
    async with live_server(tmp_path) as live, errand(live.address, server_id(live)) as visit:
        with pytest.raises(LinkError, match="no longer has"):
            await visit.download(replay.stem, print)


async def test_a_glance_needs_no_password_and_then_gives_no_names(tmp_path):
    hello = replace(keyed("Red"), password=b"x")
    async with live_server(tmp_path, password=b"x") as live, session(live, hello) as red:
        await red.answered()
        async with errand(live.address, server_id(live)) as visit:
            glance = await visit.glance()
            with pytest.raises(InputError, match="needs a password"):
                await visit.standings()
    assert (glance.people, glance.password, glance.names) == (1, True, ())


async def test_only_the_servers_own_old_replays_are_deleted(tmp_path):
    (folder := tmp_path / "replays").mkdir()
    names = ("20200101-000000-0000000a.brg", "best of 2020.brg", "20260101-000000-0000000b.brg")
    for name in names:
        (folder / name).touch()
    for name in names[:2]:
        os.utime(folder / name, (0, 0))
    async with live_server(tmp_path, keep_replays=30) as live:
        await live.notice(notices.Noted)
    assert {path.name for path in folder.iterdir()} == set(names[1:])
