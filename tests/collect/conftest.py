import socket

import pytest

import stand_ins
from knownfor.collect import client, credentials, jetstream


@pytest.fixture(autouse=True)
def quick_and_on_loopback(monkeypatch):
    look_up = socket.getaddrinfo

    def only_loopback(host, *more, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} would have been contacted")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setattr(client, "PAUSES", (0.001,) * 5)
    monkeypatch.setattr(jetstream, "QUIET_SECONDS", 0.05)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in credentials.MEANINGS:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def bluesky():
    with stand_ins.Bluesky() as server:
        yield server


@pytest.fixture
def x(monkeypatch):
    monkeypatch.setenv("X_BEARER_TOKEN", stand_ins.X.TOKEN)
    with stand_ins.X() as server:
        yield server


@pytest.fixture
def mastodon():
    with stand_ins.Mastodon() as server:
        yield server
