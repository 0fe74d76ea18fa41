"""One request: tried again after a passing fault, and after waiting out a rate limit.

No address from a response is ever contacted. So a redirect is an error, and a link to the next page gives only its
query.
"""

import json
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import orjson

from knownfor.core.errors import KnownforError
from knownfor.core.wording import short

PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)
"""The seconds before each further try."""
TIMEOUT_SECONDS = 30.0
USER_AGENT = f"Knownfor/{version('knownfor')}"
GO_ON = "What was fetched is kept, and collecting again goes on from there."
_LONGEST_WAIT = 15 * 60
_MOST_WAITS = 12
_LARGEST_RESPONSE = 32 << 20
_RESET_HEADERS = ("ratelimit-reset", "x-rate-limit-reset", "x-ratelimit-reset")


class CollectError(KnownforError):
    """A server cannot be reached, or refuses."""


class ServerFaultError(CollectError):
    """A server answered one request with a fault of its own, every time."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any
    """None unless it is JSON."""
    headers: Mapping[str, str]
    next_query: dict[str, str]
    """From the Link header."""


class Client:
    def __init__(self, say: Callable[[str], None], secrets: Iterable[str], direct: bool) -> None:
        """A `direct` client goes through no proxy."""
        self.say = say
        self.secrets = list(secrets)
        headers = {"User-Agent": USER_AGENT, "Accept": "application/json"}
        transport = httpx2.HTTPTransport() if direct else None
        self._http = httpx2.Client(headers=headers, timeout=TIMEOUT_SECONDS, transport=transport)

    def close(self) -> None:
        self._http.close()

    def request(self, url: str, query: Mapping[str, Any], token: str | None = None, post: object = None) -> Reply:
        """Gives a success with JSON, or a refusal that trying again would not change."""
        host = urlsplit(url).netloc
        pauses = iter(PAUSES)
        waits = 0
        while True:
            try:
                reply = self._send(url, query, token, post)
            except httpx2.RequestError as error:
                failure = CollectError(f"Cannot get an answer from {host}: {self._quoted(error)}. {GO_ON}")
            else:
                if reply.status == 429 and waits < _MOST_WAITS:
                    self._wait(_seconds_to_wait(reply.headers, waits), f"{host} limits its rate")
                    waits += 1
                    continue
                if reply.status >= 500 or reply.status == 408:
                    failure = ServerFaultError(f"{host} keeps failing with status {reply.status}. {GO_ON}")
                elif reply.status < 300 and not isinstance(reply.body, dict | list):
                    failure = CollectError(f"{host} answers, but not as this platform's servers do. Check the address.")
                else:
                    return reply
            pause = next(pauses, None)
            if pause is None:
                raise failure
            self._wait(pause, f"{host} did not answer properly")

    def refusal(self, url: str, reply: Reply) -> str:
        """Why the server refused, as a message."""
        host = urlsplit(url).netloc
        if 300 <= reply.status < 400:
            target = self._quoted(reply.headers.get("location", "another address"))
            return f"{host} points to {target}, and Knownfor follows no redirect. If you trust it, name that server."
        body = reply.body if isinstance(reply.body, dict) else {}
        cause = next((body[key] for key in ("message", "detail", "error", "title") if body.get(key)), "no reason given")
        return f"{host} refused with status {reply.status}: {self._quoted(cause)}."

    def _send(self, url: str, query: Mapping[str, Any], token: str | None, post: object) -> Reply:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = "POST" if post else "GET"
        deadline = time.monotonic() + 4 * TIMEOUT_SECONDS
        content = bytearray()
        with self._http.stream(method, url, params=query, headers=headers, json=post) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LARGEST_RESPONSE:
                    raise CollectError(f"{response.url.host} sent a response of over {_LARGEST_RESPONSE >> 20} MB.")
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("it is too slow")
        next_link = response.links.get("next", {}).get("url", "")
        next_query = dict(parse_qsl(next_link.partition("?")[2]))
        return Reply(response.status_code, parsed(bytes(content)), response.headers, next_query)

    def _wait(self, seconds: float, cause: str) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.say(f"{cause}, so waiting {left:,.0f} s")
            time.sleep(min(left, 1))

    def _quoted(self, words: object) -> str:
        """A server may repeat a secret that it rejects."""
        text = str(words) or type(words).__name__
        for secret in self.secrets:
            text = text.replace(secret, "[hidden]")
        return short(" ".join(text.split()), 200).rstrip(".")


def parsed(content: bytes | str) -> Any:
    """The JSON value, or None."""
    with suppress(ValueError):
        return orjson.loads(content)
    with suppress(ValueError, RecursionError):  # Only this parser takes an emoji that was cut in half.
        return orjson.loads(json.dumps(json.loads(content), ensure_ascii=False).encode(errors="replace"))
    return None


def _seconds_to_wait(headers: Mapping[str, str], earlier_waits: int) -> float:
    """By the server's own clock, since ours may be wrong."""
    now = _moment(headers.get("date", "")) or time.time()
    after = headers.get("retry-after", "")
    moments = [now + int(after) if after.isdecimal() else _moment(after)]
    moments += [_moment(headers.get(name, "")) for name in _RESET_HEADERS]
    asked = next((moment - now for moment in moments if moment), 0)
    return min(max(asked, PAUSES[0] * 2**earlier_waits), _LONGEST_WAIT)


def _moment(text: str) -> float | None:
    """Bluesky and X write Unix seconds, Mastodon an ISO time, and HTTP a date of its own."""
    if text.isdecimal():
        return int(text)
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            return read(text).timestamp()
    return None
