import asyncio
import socket

import pytest

from brg_protocol.loop import run_loop


@pytest.mark.parametrize("textual", [False, True])
def test_watching_a_socket_that_has_just_closed_is_silent_and_other_faults_are_not(textual, caplog):
    async def main():
        loop = asyncio.get_running_loop()
        with socket.socket() as closing:
            loop.call_soon(loop.add_writer, closing.fileno(), print)
        loop.call_soon(int, "not a number")
        await asyncio.sleep(0)

    run_loop(main(), textual=textual)
    assert [type(record.exc_info[1]) for record in caplog.records] == [ValueError]
