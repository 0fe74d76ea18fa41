"""How Bluesky is asked: which server, when to log in, and what its refusals mean."""

import re
from collections.abc import Iterator
from typing import Any

from knownfor.collect.bluesky_sources import Source, read_source
from knownfor.collect.client import CollectError, Reply
from knownfor.collect.collector import Collector, Query
from knownfor.collect.credentials import BLUESKY_HANDLE, BLUESKY_PASSWORD
from knownfor.collect.people import Record
from knownfor.collect.plan import Plan
from knownfor.core.errors import InputError

PAGE = 100
AT_ONCE = 25
"""The most profiles or posts that one request may name."""
SEARCH = "feed.searchPosts"
_PUBLIC_SERVER = "https://public.api.bsky.app"
_LOGIN_SERVER = "https://bsky.social"
_LINK_SERVER = "https://go.bsky.app"
_GONE = re.compile("not ?found|deactivated|takedown|suspended|blocked", re.IGNORECASE)


class BlueskyApi(Collector):
    _token: str | None = None

    @classmethod
    def check(cls, plan: Plan) -> list[str]:
        kinds = {read_source(text).kind for text in plan.sources}
        if plan.listen and not kinds & {"hashtag", "word"}:
            raise InputError("There is nothing to listen for. Give a hashtag or a word.")
        return [BLUESKY_HANDLE, BLUESKY_PASSWORD] if "hashtag" in kinds and not plan.listen else []

    def address(self, method: str) -> str:
        server = self.plan.service or (_LOGIN_SERVER if method == SEARCH else _PUBLIC_SERVER)
        return f"{server}/xrpc/app.bsky.{method}"

    def call(self, method: str, **query: Any) -> Record | None:
        return self.get(self.address(method), query)

    def call_pages(self, method: str, **query: Any) -> Iterator[Record]:
        for page in self.pages(self.address(method), {"limit": PAGE, **query}):
            yield {key: value for key, value in page.items() if key != "cursor"}

    def profiles(self, dids: list[str]) -> list[Record]:
        return list((self.call("actor.getProfiles", actors=dids) or {})["profiles"])

    def resolve_link(self, link: Source) -> Source:
        """The address behind a short link is read as if it had been pasted. It is not visited."""
        found = self.get(f"{self.plan.service or _LINK_SERVER}/{link.name}", {})
        source = read_source(found["url"]) if found else link
        if source.kind != "pack":
            raise InputError(f"The short link {link.name} leads to no starter pack. Paste the pack's full address.")
        return source

    def send(self, url: str, query: Query) -> Reply:
        # A server that takes a login answers nothing without it.
        if not self.secrets or not url.startswith(self.plan.service or _LOGIN_SERVER):
            return self.client.request(url, query)
        reply = self.client.request(url, query, self._token or self._log_in())
        if _error_of(reply).startswith("ExpiredToken"):
            return self.client.request(url, query, self._log_in())
        return reply

    def _log_in(self) -> str:
        url = f"{self.plan.service or _LOGIN_SERVER}/xrpc/com.atproto.server.createSession"
        login = {"identifier": self.secrets[BLUESKY_HANDLE].lstrip("@"), "password": self.secrets[BLUESKY_PASSWORD]}
        reply = self.client.request(url, {}, post=login)
        if reply.status >= 300:
            raise CollectError(f"Cannot log in: {self.client.refusal(url, reply)} Check the handle and app password.")
        self._token = str(reply.body["accessJwt"])
        self.client.secrets.append(self._token)
        return self._token

    def is_gone(self, reply: Reply) -> bool:
        return reply.status in (400, 404) and bool(_GONE.search(_error_of(reply)))

    def next_query(self, reply: Reply) -> Query:
        return {"cursor": reply.body["cursor"]} if reply.body.get("cursor") else {}


def _error_of(reply: Reply) -> str:
    if reply.status < 400 or not isinstance(reply.body, dict):
        return ""
    return f"{reply.body.get('error')} {reply.body.get('message')}"
