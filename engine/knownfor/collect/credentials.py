"""Tokens and passwords. They are held in memory only, and sent only in a request's header or body."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

from knownfor.core.errors import InputError

BLUESKY_HANDLE = "BLUESKY_HANDLE"
BLUESKY_PASSWORD = "BLUESKY_APP_PASSWORD"
X_TOKEN = "X_BEARER_TOKEN"
MEANINGS = {
    BLUESKY_HANDLE: "Your Bluesky handle",
    BLUESKY_PASSWORD: "Your Bluesky app password",
    X_TOKEN: "Your X bearer token",
}
"""By the name of the environment variable, which is also the name in the keyring."""
_KEYRING_SERVICE = "knownfor"


def stored(name: str) -> str | None:
    if value := os.environ.get(name):
        return value
    import keyring

    with suppress(keyring.errors.KeyringError):  # As on a server, which has no keyring.
        return keyring.get_password(_KEYRING_SERVICE, name)
    return None


def gathered(names: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    secrets = {}
    for name in names:
        value = (given.get(name) or stored(name) or "").strip().removeprefix("Bearer ")
        if not value:
            raise InputError(
                f"{MEANINGS[name]} is needed. Put it in the environment variable {name}, "
                f"or in the keyring with `keyring set {_KEYRING_SERVICE} {name}`."
            )
        if not (value.isascii() and value.isprintable()):  # An HTTP library would quote it in its complaint.
            raise InputError(f"{MEANINGS[name]} has a line break or a character that cannot be in it. Copy it again.")
        secrets[name] = value
    return secrets
