"""What the analyst asked to collect. A plan never holds a token or a password."""

import re
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from knownfor.core.errors import InputError

PLATFORM_NAMES = {"bluesky": "Bluesky", "x": "X", "mastodon": "Mastodon"}
_OPTIONS_OF = {
    "bluesky": {"budget", "grow", "follows", "posts", "accounts", "most_posts", "listen"},
    "x": {"most_posts", "max_cost"},
    "mastodon": {"most_posts"},
}
_SERVICE = re.compile(
    r"(?:http|ws)(?P<secure>s?)://(?P<host>(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:]+\])(?::(?P<port>[0-9]+))?)"
    r"(?P<path>(?:/[\w.~-]*)*)"
)
_LAST_PORT = 65535


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    platform: Literal["bluesky", "x", "mastodon"]
    sources: list[str]
    service: str | None = None
    """The only server to contact, in the place of the platform's own."""
    budget: int = Field(200, ge=1)
    """The most lists to collect. Those that are named as sources are always collected."""
    grow: bool = True
    """Whether to go on from members to their own lists."""
    follows: bool = False
    posts: int = Field(0, ge=0)
    """How many recent posts to take from each account."""
    accounts: int = Field(500, ge=1)
    """For how many accounts follows and recent posts are collected."""
    most_posts: int = Field(1000, ge=1)
    """For each hashtag or search."""
    listen: float = Field(0, ge=0, le=24 * 60)
    """For how many minutes to listen to the live stream."""
    max_cost: float | None = Field(None, gt=0)
    """In dollars."""

    @field_validator("service")
    @classmethod
    def _plain_address(cls, service: str | None) -> str | None:
        return plain_address(service)

    def continues(self, other: "Plan") -> bool:
        """Whether both are the same collection, whatever their limits."""
        same_sources = set(self.sources) == set(other.sources) and bool(self.listen) == bool(other.listen)
        return same_sources and (self.platform, self.service) == (other.platform, other.service)


def make_plan(platform: str, sources: list[str], options: dict[str, Any]) -> Plan:
    """Options that are None keep their defaults."""
    platform = platform.strip().lower()
    platform = {"twitter": "x", "bsky": "bluesky"}.get(platform, platform)
    if platform not in PLATFORM_NAMES:
        raise InputError(f"Knownfor cannot collect from {platform}. Give bluesky, x or mastodon.")
    given = {name: value for name, value in options.items() if value is not None}
    for name in sorted(given.keys() - _OPTIONS_OF[platform] - {"service"}):
        raise InputError(f"The option {name.replace('_', '-')} does not apply to {PLATFORM_NAMES[platform]}.")
    # Addresses that are copied from an app often come with marks of the writing direction.
    tidied = (source.strip().strip("<>\u200e\u200f\u202a\u202c\u2066\u2069") for source in sources)
    wanted = list(dict.fromkeys(filter(None, tidied)))
    if not wanted:
        raise InputError("There is nothing to collect. Give an address, a handle, a hashtag or a word.")
    try:
        return Plan.model_validate({"platform": platform, "sources": wanted, **given})
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].replace("Input", "it")
        raise InputError(f"The option {str(first['loc'][0]).replace('_', '-')} cannot be used: {cause}.") from error


def plain_address(service: str | None) -> str | None:
    """The server's address in one spelling. The error does not quote it, since it may hold a password."""
    if not service or not service.strip():
        return None
    found = _SERVICE.fullmatch(service.strip())
    if not found or int(found["port"] or 0) > _LAST_PORT:
        raise InputError("A server's address is written as https://example.org, without a password or a query.")
    path = found["path"].rstrip("/").removesuffix("/xrpc").removesuffix("/subscribe")
    return f"http{found['secure']}://{found['host'].lower()}{path}"


def is_private_channel(address: str) -> bool:
    """Whether what is sent there is encrypted, or stays on this machine."""
    parts = urlsplit(address)
    if parts.scheme == "https" or parts.hostname == "localhost":
        return True
    try:
        return ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
