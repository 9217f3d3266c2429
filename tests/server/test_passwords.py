from brg_protocol.messages import Fault
from brg_server.core.notices import WrongPassword
from brg_server.core.passwords import FREE_GUESSES, SECONDS_A_GUESS
from tests.support.bus import Bus, Seat, new_hello


def guesses(bus):
    return sum(isinstance(report, WrongPassword) for report in bus.reports)


def flood(bus, count):
    hellos = (new_hello("Thief", f"guess {number}") for number in range(count))
    bus.seats += (thieves := [Seat(bus.server.id, hello, None) for hello in hellos])
    bus.run(0.2)
    return thieves


def test_guesses_are_slowed_and_a_right_one_is_not_told_apart_meanwhile():
    bus = Bus(password=b"sesame")
    thieves = flood(bus, 10)
    assert guesses(bus) == FREE_GUESSES
    lucky = bus.join(password="sesame")
    assert {fault for fault, _ in lucky.refusals} == {Fault.THROTTLED}
    bus.run(2 * SECONDS_A_GUESS)
    assert guesses(bus) == FREE_GUESSES + 2
    for thief in thieves:
        thief.muted = True
    bus.run(SECONDS_A_GUESS + 1)
    assert lucky.roster


def test_a_guess_that_had_to_wait_is_still_answered():
    bus = Bus(password=b"sesame")
    *_, last = flood(bus, FREE_GUESSES + 1)
    bus.run(SECONDS_A_GUESS + 1)
    assert (last.refusals[0][0], last.refusals[-1][0]) == (Fault.THROTTLED, Fault.INVALID)


def test_a_player_who_has_been_in_is_not_locked_out_by_a_guesser():
    bus = Bus(password=b"sesame")
    regular = bus.join(password="sesame")
    regular.muted = True
    flood(bus, 10)
    assert bus.join(hello=regular.hello).roster


def test_asking_again_or_with_no_password_is_not_a_guess():
    bus = Bus(password=b"sesame")
    bus.join(password="wrong")
    bus.join()
    bus.run(3)
    assert guesses(bus) == 1
