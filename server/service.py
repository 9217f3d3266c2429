"""Runs `brg` in a container that is restarted whenever it exits.

That is the only restart policy that outlasts a reboot, but it would also undo a drain, and repeat
a bad setting's message for ever. After either of those, this program idles instead of exiting.
It imports nothing of the game's, so that it stays small.
"""

import signal
import subprocess
import sys

DONE, BAD_INPUT = 0, 2  # as `brg` exits

_FOR_SERVICES = {
    ("serve", DONE): "The server has stopped, and stays so until its container is started again.",
    ("serve", BAD_INPUT): "The server is not running. Put that right, and start it again.",
    ("auto", BAD_INPUT): "The bots are not running. Put that right, and start them again.",
    ("beacon", BAD_INPUT): "The beacon is not running. Put that right, and start it again.",
}
_ENDINGS = {signal.SIGTERM, signal.SIGINT}
_AWAITED = {*_ENDINGS, signal.SIGHUP, signal.SIGCHLD}


def main(arguments: list[str]) -> int:
    # Blocked signals wait their turn, so none is lost between two of the steps below.
    signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    game = subprocess.Popen(
        [sys.executable, "-P", "-m", "battlerange", *arguments],
        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, _AWAITED),
    )
    is_stopping = False
    while (status := game.poll()) is None:
        if (number := signal.sigwait(_AWAITED)) != signal.SIGCHLD:
            is_stopping |= number in _ENDINGS
            game.send_signal(number)
    if not is_stopping and (words := _FOR_SERVICES.get((*arguments[:1], status))):
        print(words, file=sys.stderr, flush=True)
        signal.sigwait(_ENDINGS)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
