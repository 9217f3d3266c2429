"""The event loop that a link can run on."""

import asyncio
import errno
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_loop(main: Coroutine[Any, Any, T], *, textual: bool = False) -> T:
    """Runs on uvloop, or else on the selector loop that aiomqtt needs.

    Windows has no uvloop, and on Python 3.13.0 it cannot run the eager tasks that Textual asks for.
    """
    if sys.platform == "win32" or textual:
        factory: Callable[[], asyncio.AbstractEventLoop] = asyncio.SelectorEventLoop
    else:
        import uvloop

        factory = uvloop.new_event_loop
    with asyncio.Runner(loop_factory=factory) as runner:
        runner.get_loop().set_exception_handler(_ignore_closed_sockets)
        return runner.run(main)


def _ignore_closed_sockets(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """aiomqtt starts watching a socket a moment late, by when a dying broker may have closed it."""
    error = context.get("exception")
    if not ("handle" in context and isinstance(error, OSError) and error.errno == errno.EBADF):
        loop.default_exception_handler(context)
