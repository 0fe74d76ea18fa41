"""Bluesky's own server software, with the Postgres and Redis that it needs. `make live-test` installs it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from browser.conftest import page  # noqa: F401
from knownfor.running.jobs import cancel_jobs
from knownfor.synthetic.sample import warm_up_job

INSTALLED = Path(os.environ.get("LIVE_SERVER", Path(__file__).parents[2] / ".live-server"))


class Network:
    def __init__(self, process):
        self._process = process
        self._read()

    def change(self):
        """Deletes a pack and a listing, and adds a pack."""
        print(file=self._process.stdin, flush=True)
        self._read()

    def _read(self):
        self.held = json.loads(self._process.stdout.readline())
        self.appview, self.pds = (self.held[name].replace("localhost", "127.0.0.1") for name in ("appview", "pds"))
        self.pack = "https://bsky.app/starter-pack/person-0.test/" + self.first["pack"].rpartition("/")[2]

    @property
    def first(self):
        return self.held["lists"][self.held["first"]]

    def public_lists(self):
        """Each list's members, from what was written to the server and not from what it answers."""
        lists = {}
        for uri, own in self.held["lists"].items():
            hidden = {self.held["opted_out"], self.held["blocker"] if own == self.first else None}
            if own["purpose"] != "modlist" and own["owner"] != self.held["opted_out"]:
                lists[uri] = set(own["items"]) - hidden
        return lists


def _program(name):
    """Debian keeps Postgres's programs off the path."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return found or pytest.fail(f"{name} is not on the path")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _start(stack, command, port=None, **options):
    process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
    stack.callback(process.terminate)
    while port and process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.1)
    return process


@pytest.fixture
def server(tmp_path):
    """The dashboard on an empty workspace."""
    port = _free_port()
    serve = ["serve", "-w", tmp_path / "study", "--port", port, "--no-browser"]
    with ExitStack() as stack:
        process = _start(stack, [Path(sys.executable).with_name("knownfor"), *serve], port)
        process.port = port
        warm_up_job().cancel()
        yield process
        cancel_jobs(tmp_path / "study")


@pytest.fixture(scope="session")
def network():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        user = {"cwd": folder}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            user["user"] = "nobody"
            shutil.chown(folder, "nobody")
        postgres, redis = _free_port(), _free_port()
        subprocess.run([_program("initdb"), "-D", "data", "-U", "live", "-E", "UTF8", "--no-sync"], check=True, **user)
        database = [_program("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", postgres, "-k", folder]
        _start(stack, database, postgres, **user)
        _start(stack, [_program("redis-server"), "--bind", "127.0.0.1", "--port", redis, "--save", ""], redis, **user)
        environment = {  # Nothing of the user's own, which could name an outside service.
            "DB_POSTGRES_URL": f"postgresql://live@127.0.0.1:{postgres}/postgres",
            "REDIS_HOST": f"127.0.0.1:{redis}",
            "TMPDIR": str(folder),
        }
        log = stack.enter_context((folder / "log.txt").open("w+"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log, "text": True}
        script = Path(__file__).with_name("server.mjs")
        node = _start(stack, [_program("node"), script], cwd=INSTALLED, env=environment, **pipes)
        try:
            yield Network(node)
        finally:
            complaints = (folder / "log.txt").read_text()
            sys.stdout.write(complaints)
        assert "Refused to contact" not in complaints
