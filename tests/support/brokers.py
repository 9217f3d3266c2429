"""The two brokers that a server runs on, behind one face."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from brg_protocol.address import Address

START = Path(__file__).parents[2] / "server" / "mosquitto" / "start.sh"
PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin"])
HAS_MOSQUITTO = shutil.which("mosquitto", path=PATH) is not None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mosquitto:
    """Started by the same script, and with the same configuration, as in Docker."""

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def privileged(self):
        return Address(
            "127.0.0.1", self.port, "server", (self.folder / "server.password").read_text()
        )

    @property
    def flags(self):
        url, password = f"mqtt://server@127.0.0.1:{self.port}", self.folder / "server.password"
        return "--broker", url, "--broker-password-file", password

    def start(self):
        self._run("sh", START)

    def _run(self, *command):
        user = getpass.getuser()
        settings = {"SECRETS": str(self.folder), "LISTENER": f"{self.port} 127.0.0.1", "PATH": PATH}
        settings |= {"BROKER_USER": user, "SERVER_USER": user}
        self.process = subprocess.Popen(command, env=os.environ | settings)
        while True:
            assert self.process.poll() is None, "Mosquitto did not start"
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            except ConnectionRefusedError:
                time.sleep(0.01)

    def use_acl(self, acl):
        """Starts again, with another access list."""
        self.kill()
        (self.folder / "broker" / "acl").write_text(acl)
        self._run("mosquitto", "-c", self.folder / "broker" / "mosquitto.conf")

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


class Embedded:
    """Part of the server's process, so it comes and goes with that."""

    privileged = None

    def __init__(self):
        self.port = free_port()
        self.flags = ("--port", self.port)
