import pytest
from msgspec.structs import replace

from brg_maps.catalog import load_blueprint
from brg_protocol.commands import AddBot, Begin, Choose, Configure, Remove
from brg_protocol.messages import Command, Fault, Listing, Sit
from brg_server.core.outputs import BotsWanted
from brg_server.core.settings import MAX_MATCHES
from tests.support.bus import Bus, new_hello


@pytest.fixture
def lobby():
    bus = Bus(seats=4, teams=2)
    return bus, bus.join("Red", create=True), bus.join("Blue")


def configure(seat, **changes):
    return Configure(replace(seat.roster.options, **changes))


def test_the_creator_sets_up_the_match_and_starts_it(lobby):
    bus, red, blue = lobby
    options = configure(red, map="Market Town", budget=1500, clock=20_000)
    assert bus.ask(blue, Choose(team=1, blueprints=(load_blueprint("mortar"),))) is None
    assert bus.ask(red, options, AddBot("hard"), AddBot("easy")) is None
    assert blue.start is None
    assert bus.ask(red, Begin()) is None
    bus.run(0.2)
    setup = bus.table.play.match.setup
    assert (setup.map.name, blue.roster.options.clock) == ("Market Town", 20_000)
    assert [(seat.name, seat.team) for seat in setup.seats] == [
        *(("Blue", 1), ("Red", 1), ("Easy bot", 2), ("Hard bot", 2))
    ]
    assert blue.view.units[0].design.name == "Mortar"
    assert {report.bot for report in bus.reports if isinstance(report, BotsWanted)} == {
        "easy",
        "hard",
    }
    assert bus.play_out().result


@pytest.mark.parametrize("action", [AddBot("easy"), Begin(), Remove(0)])
def test_nobody_else_can(lobby, action):
    bus, _, blue = lobby
    assert bus.ask(blue, action) == "only the match's creator can do that"


def test_what_cannot_be_done_is_refused_with_the_reason(lobby):
    bus, red, blue = lobby
    assert "did you mean easy" in bus.ask(red, AddBot("eesy"))
    assert "no bot is called" in bus.ask(red, AddBot("exec:rm"))
    assert "no such map" in bus.ask(red, configure(red, map="../secret"))
    assert "128 units" in bus.ask(red, configure(red, units=100))
    assert "every seat is taken" in bus.ask(red, *[AddBot("easy", 1)] * 3)
    assert "remove someone first" in bus.ask(red, configure(red, seats=2))
    bus.ask(blue, Choose(team=1))
    assert "at least two teams" in bus.ask(red, Begin())
    bus.ask(blue, Choose(team=2))
    assert "over the budget" in bus.ask(red, configure(red, budget=900), Begin())
    assert all(player.problem for player in blue.roster.players if not player.bot)


def test_an_enemys_design_is_not_shown(lobby):
    _, red, _ = lobby
    assert [(p.name, p.design) for p in red.roster.players] == [("Red", "Lancer"), ("Blue", None)]


def test_a_player_who_is_removed_is_told_and_cannot_come_back(lobby):
    bus, red, blue = lobby
    bus.ask(red, Remove(blue.roster.you))
    assert blue.refusals[0] == (Fault.REMOVED, "the match's creator removed you")
    blue.sit(Sit(match=red.roster.match))
    bus.run(1)
    assert [player.name for player in red.roster.players] == ["Red"]


def test_when_the_creator_leaves_the_next_person_takes_over_and_an_empty_lobby_is_cleared(lobby):
    bus, red, blue = lobby
    bus.ask(red, AddBot("easy"))
    red.leave()
    bus.run(0.2)
    assert blue.roster.creator == blue.roster.you
    blue.leave()
    bus.run(0.2)
    assert not bus.server.tables and not bus.journal.matches()


def test_a_command_that_arrives_twice_is_carried_out_once(lobby):
    bus, red, _ = lobby
    for _ in range(2):
        bus.send(red, Command(red.roster.match, 7, AddBot("easy")))
    assert len(red.roster.players) == 3


def test_a_rematch_keeps_the_options_the_bots_the_teams_and_the_creator(lobby):
    bus, red, blue = lobby
    bus.ask(red, configure(red, map="Three Bridges"), AddBot("easy"), Begin())
    bus.play_out()
    teams = {player.name: player.team for player in red.roster.players}
    bus.join("Stranger", create=True)
    for seat in (blue, red):
        seat.sit(Sit(after=seat.start.match))
        bus.run(0.2)
    assert red.roster.options.map == "Three Bridges"
    assert {player.name: player.team for player in red.roster.players} == teams
    assert (len(teams), red.roster.creator) == (3, red.roster.you)


def test_looking_through_the_modes_leaves_the_teams_as_they_were(lobby):
    bus, red, _ = lobby
    bus.ask(red, AddBot("easy", 2))
    before = {player.name: player.team for player in red.roster.players}
    for mode in ("rocket", "gauntlet", "elimination"):
        assert bus.ask(red, configure(red, mode=mode)) is None
        assert len({player.team for player in red.roster.players}) == 2 - (mode == "gauntlet")
    assert {player.name: player.team for player in red.roster.players} == before
    assert red.roster.options.teams == 2


def test_matches_run_side_by_side_and_are_listed():
    bus = Bus()
    seats = [bus.join(f"Player {n}") for n in range(5)]
    seats[0].sit(None)
    bus.run(1.2)
    listed = [(m.players, m.turn, m.yours) for m in seats[0].heard(Listing)[-1].matches]
    assert listed == [
        (("Player 0", "Player 1"), 1, True),
        (("Player 2", "Player 3"), 1, False),
        (("Player 4",), 0, False),
    ]
    seats[0].sit(Sit(match=seats[1].roster.match))
    bus.play_out()
    while len(bus.replays) < 2:
        bus.play_out()
    assert all(seat.view.result for seat in seats[:4])


def test_a_server_at_its_limit_refuses_a_new_match():
    bus = Bus()
    for _ in range(MAX_MATCHES):
        bus.join(create=True)
    assert bus.join(create=True).refusals[0] == (
        Fault.FULL,
        "the server is at its limit of 64 matches",
    )


def test_a_fixed_server_has_no_creator():
    bus = Bus(fixed=True)
    assert "does not let players create" in bus.join(create=True).refusals[0][1]
    bus.seats.pop()
    red = bus.join()
    assert red.roster.creator is None
    assert bus.ask(red, AddBot("easy"))


def test_a_lobby_left_to_bots_starts_when_it_is_full():
    bus = Bus()
    red, bot = bus.join(create=True), bus.join(hello=new_hello("One", bot=True))
    red.leave()
    bus.run(0.2)
    bus.join(hello=new_hello("Two", bot=True))
    assert bot.view


def test_a_creator_who_watched_bots_watches_the_rematch_too():
    bus = Bus()
    red = bus.join(create=True)
    bus.ask(red, Choose(watch=True), AddBot("easy"), AddBot("hard"), Begin())
    bus.play_out()
    red.sit(replace(red.request, create=False, after=red.roster.match))
    bus.run(0.2)
    assert (len(red.roster.players), len(red.roster.spectators)) == (2, 1)
