"""Mastodon, without a login: a hashtag's timeline, an account's follows and collections, and one collection."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from knownfor.collect.client import Reply
from knownfor.collect.collector import MOST_FOLLOWS, Collector, NotServedError, Query, batches
from knownfor.collect.plan import Plan
from knownfor.core.errors import InputError

_POSTS_A_PAGE = 40
_ACCOUNTS_A_PAGE = 80
_POSTS_AT_ONCE = 20
_HOST = r"(?P<host>[\w-]+(?:\.[\w-]+)+(?::[0-9]{1,5})?)"
_SITE = rf"(?:https?://)?{_HOST}(?:/deck)?"
_END = r"/?(?:\?.*)?"
Kind = Literal["hashtag", "account", "collection"]
_PATTERNS: list[tuple[Kind, str]] = [
    ("hashtag", rf"{_SITE}/tags/(?P<name>[^/?]+){_END}"),
    ("hashtag", rf"[#＃](?P<name>[^@\s/]+)(?:@{_HOST})?"),
    ("collection", rf"{_SITE}(?:/@[^/]+|/ap(?:/users)?/\w+)?/collections/(?P<name>\w+){_END}"),
    ("account", rf"{_SITE}/(?:@|users/)(?P<name>[\w.-]+(?:@[\w.-]+)?)(?:/following|/featured)?{_END}"),
    ("account", rf"@?(?P<name>[\w.-]+)@{_HOST}"),
    ("account", r"@(?P<name>[\w.-]+)(?P<host>)"),
]


class Source(NamedTuple):
    kind: Kind
    server: str
    name: str


def read_source(text: str, service: str | None) -> Source:
    for kind, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, text):
            name, host = unquote(found["name"]), found["host"]
            if not service and not host:
                raise InputError(f"{text} names no server. Write it as {text}@example.social, or paste its address.")
            if service and host and kind == "account" and "@" not in name and host not in service:
                name = f"{name}@{host}"
            return Source(kind, service or f"https://{host.lower()}", name)
    raise InputError(f"{text} is not a #hashtag, an @account or the address of one or of a collection on Mastodon.")


class Mastodon(Collector):
    @classmethod
    def check(cls, plan: Plan) -> list[str]:
        for text in plan.sources:
            read_source(text, plan.service)
        return []

    def walk(self) -> None:
        fetchers = {"hashtag": self._timeline, "account": self._account, "collection": self._collection}
        sources = {text: read_source(text, self.plan.service) for text in self.plan.sources}
        for at, (text, source) in enumerate(sources.items()):
            self.done = at / len(sources)
            self.say(f"Looking up {text}")
            if not fetchers[source.kind](source.server, source.name):
                self.tally.not_found.append(text)
        for server in dict.fromkeys(source.server for source in sources.values()):
            self._check_earlier(server)

    def _timeline(self, server: str, hashtag: str) -> bool:
        pages = self.pages(f"{server}/api/v1/timelines/tag/{quote(hashtag, safe='')}", {"limit": _POSTS_A_PAGE})
        count = 0
        for page in self.up_to(self.plan.most_posts, pages, "items"):
            for status in page["items"]:
                self.draft.settle(f"post {server} {status['id']}", status)
            count += len(page["items"])
            self.say(f"#{hashtag}: {count:,} posts so far")
        return count > 0

    def _account(self, server: str, name: str) -> bool:
        unit = f"follows {server} {name.lower()}"
        account = self.get(f"{server}/api/v1/accounts/lookup", {"acct": name})
        if account is None:
            self.draft.settle(unit)
            return False
        address = f"{server}/api/v1/accounts/{quote(account['id'], safe='')}"
        if account.get("hide_collections"):  # The name is older than collections, and means the follows.
            self.tally.hidden_follows += 1
        else:
            pages = self.pages(f"{address}/following", {"limit": _ACCOUNTS_A_PAGE})
            for page in self.up_to(MOST_FOLLOWS, pages, "items"):
                if page["items"]:
                    self.draft.keep(unit, {"followed_by": account, "accounts": page["items"]})
        self.draft.settle(unit)
        with suppress(NotServedError):  # Collections came with version 4.6.
            for page in self.pages(f"{address}/collections", {"limit": _ACCOUNTS_A_PAGE}):
                for collection in page["collections"]:
                    with self.attempt():
                        self._collection(server, collection["id"])
        return True

    def _collection(self, server: str, number: str) -> bool:
        found = self.get(f"{server}/api/v1/collections/{quote(number, safe='')}", {})
        self.draft.settle(f"collection {server} {number}", *([found] if found else ()))
        return found is not None

    def _check_earlier(self, server: str) -> None:
        self.say("Checking what was collected before")
        for number in self.draft.unsettled(f"collection {server}"):
            with self.attempt():
                self._collection(server, number)
        for ids in batches(self.draft.unsettled(f"post {server}"), _POSTS_AT_ONCE):
            with self.attempt(), suppress(NotServedError):
                # A server before version 4.3 has no such request, and its posts stay unchecked.
                if found := self.get(f"{server}/api/v1/statuses", {"id[]": ids}):
                    statuses = {status["id"]: status for status in found["items"]}
                    for own in ids:
                        self.draft.settle(f"post {server} {own}", *([statuses[own]] if own in statuses else ()))

    def is_gone(self, reply: Reply) -> bool:
        return reply.status in (404, 410) and isinstance(reply.body, dict) and "error" in reply.body

    def next_query(self, reply: Reply) -> Query:
        return reply.next_query
