"""X, through its paid API: a list, the lists that an account is on, and recent search."""

import re
from collections.abc import Iterator
from typing import Literal

from knownfor.collect.client import Reply
from knownfor.collect.collector import Collector, Query, batches
from knownfor.collect.credentials import X_TOKEN
from knownfor.collect.people import Record, objects_in
from knownfor.collect.plan import Plan
from knownfor.core.errors import InputError, with_command

_SERVER = "https://api.x.com"
_USER_PRICE = 0.01
_ITEM_PRICE = 0.005
"""For a post, a list or a place. What a response includes beside its items is paid for too."""
_LIST_AND_OWNER = _ITEM_PRICE + _USER_PRICE
_DEAREST_POST = _USER_PRICE + 4 * _ITEM_PRICE
"""With its author, its place, and the posts that it quotes and answers."""
_PAGE = 100
_SMALLEST_SEARCH = 10
_USERS = {"user.fields": "description,location,protected"}
_LISTS = {"list.fields": "description,member_count,private", "expansions": "owner_id", **_USERS}
_POSTS = {
    "post.fields": "created_at,entities,geo,lang,note_post",
    "expansions": "author_id,referenced_posts,geo.place_id",
    **_USERS,
}
_SITE = r"(?:https?://)?(?:www\.|mobile\.)?(?:x|twitter)\.com"
_GONE = ("resource-not-found", "not-authorized-for-resource", "resource-unavailable")


class _CapReachedError(Exception):
    pass


def read_source(text: str) -> tuple[Literal["list", "account", "search"], str]:
    if found := re.fullmatch(rf"(?:{_SITE}/\w+/lists/)?([0-9]+)(?:/\w*)?(?:\?.*)?", text):
        return "list", found[1]
    if found := re.fullmatch(rf"(?:@|{_SITE}/@?)(\w{{1,15}})(?:/lists/memberships)?/?(?:\?.*)?", text, re.ASCII):
        return "account", found[1]
    if re.match(rf"https?://|{_SITE}/", text):
        raise InputError(f"{text} is not the address of a list or an account on X.")
    return "search", text


def estimate(plan: Plan) -> list[str]:
    """What each source would cost, as sentences. Asking X for the sizes would itself be paid for."""
    cheapest, dearest = (plan.most_posts * price for price in (_ITEM_PRICE, _DEAREST_POST))
    prices = {
        "list": f"The members of the list {{}} cost ${_PAGE * _USER_PRICE:.2f} for every {_PAGE}.",
        "account": f"The lists that @{{}} is on cost up to ${_PAGE * _LIST_AND_OWNER:.2f} for every {_PAGE}.",
        "search": f"The search {{}} costs ${cheapest:,.2f} to ${dearest:,.2f} if it finds {plan.most_posts:,} posts.",
    }
    cap = [f"It stops at ${plan.max_cost:,.2f}."] if plan.max_cost else []
    return [prices[kind].format(name) for kind, name in map(read_source, plan.sources)] + cap


class X(Collector):
    @classmethod
    def check(cls, plan: Plan) -> list[str]:
        sentences = estimate(plan)
        if plan.max_cost is None:
            error = InputError(f"X charges for each item, so it needs a cap. {' '.join(sentences)}")
            raise with_command(error, "Set one in dollars with --max-cost.")
        return [X_TOKEN]

    def walk(self) -> None:
        fetchers = {"list": self._list, "account": self._memberships, "search": self._search}
        try:
            for text in self.plan.sources:
                kind, name = read_source(text)
                if not fetchers[kind](name):
                    self.tally.not_found.append(text)
            self._check_earlier_posts()
        except _CapReachedError:
            self.tally.cap_reached = self.plan.max_cost
        self.tally.cost = round(self.spent, 3)

    def _list(self, list_id: str) -> bool:
        unit = f"list {list_id}"
        self._affordable(_LIST_AND_OWNER)
        details = self.get(self._address(f"lists/{list_id}"), _LISTS)
        is_public = details is not None and not details["data"].get("private")
        if details and is_public:
            self.draft.keep(unit, details)
            owner = {"owner_id": details["data"].get("owner_id")}
            for page in self._tied_pages(f"lists/{list_id}/members", _USERS, _USER_PRICE, owner):
                self.draft.keep(unit, page)
        self.draft.settle(unit)
        return is_public

    def _memberships(self, handle: str) -> bool:
        unit = f"memberships {handle.lower()}"
        self._affordable(_USER_PRICE)
        user = self.get(self._address(f"users/by/username/{handle}"), _USERS)
        if user:
            self.draft.keep(unit, user)
            member = {key: user["data"][key] for key in ("id", "username")}
            path = f"users/{member['id']}/list_memberships"
            for page in self._tied_pages(path, _LISTS, _LIST_AND_OWNER, {"member": member}):
                self.draft.keep(unit, page)
        self.draft.settle(unit)
        return user is not None

    def _tied_pages(self, path: str, query: Query, price: float, about: Record) -> Iterator[Record]:
        """A page does not say whose members or lists it holds. twarc's mark does, and the reader knows that."""
        for page in self.pages(self._address(path), lambda: {**query, "max_results": self._affordable(price)}):
            if page.get("data"):
                yield page | {"__twarc": {"url": f"/2/{path}", **about}}

    def _search(self, words: str) -> bool:
        count = 0

        def query() -> Query:
            wanted = max(self.plan.most_posts - count, _SMALLEST_SEARCH)
            size = min(wanted, self._affordable(_DEAREST_POST, _SMALLEST_SEARCH))
            return {"query": words, **_POSTS, "max_results": size}

        for page in self.up_to(self.plan.most_posts, self.pages(self._address("tweets/search/recent"), query), "data"):
            self._keep_posts(page)
            count += len(page["data"])
        return count > 0

    def _check_earlier_posts(self) -> None:
        """Search reaches back a week. Older posts are looked up without their authors, which costs least."""
        for batch in batches(self.draft.unsettled("post"), _PAGE):
            ids = batch[: self._affordable(_ITEM_PRICE)]
            found = self.get(self._address("tweets"), {"ids": ",".join(ids)}) or {}
            still_there = {post["id"] for post in found.get("data", ())}
            for own in ids:
                self.draft.settle(f"post {own}", *(self.draft.earlier(f"post {own}") if own in still_there else ()))
            if ids != batch:
                raise _CapReachedError

    def _keep_posts(self, page: Record) -> None:
        """Each post is saved with its own part of the includes, so that it can be dropped alone."""
        for post in page["data"]:
            named = {node.get(key) for node in objects_in(post) for key in ("id", "author_id", "place_id")}
            includes = {
                kind: [item for item in items if item["id"] in named]
                for kind, items in page.get("includes", {}).items()
            }
            self.draft.settle(f"post {post['id']}", {"data": post, "includes": includes})

    def _affordable(self, price: float, fewest: int = 1) -> int:
        """How many items the next request may ask for, if each turns out as dear as it can be."""
        cap = self.plan.max_cost or 0
        self.done = self.spent / cap
        self.say(f"${self.spent:,.2f} of at most ${cap:,.2f} spent")
        count = int(round((cap - self.spent) / price, 6))
        if count < fewest:
            raise _CapReachedError
        return min(count, _PAGE)

    def _address(self, path: str) -> str:
        return f"{self.plan.service or _SERVER}/2/{path}"

    def send(self, url: str, query: Query) -> Reply:
        reply = self.client.request(url, query, self.secrets[X_TOKEN])
        if reply.status == 200 and "errors" in reply.body and "data" not in reply.body and not self.is_gone(reply):
            return Reply(400, reply.body["errors"][0], reply.headers, {})  # X also refuses with the status of success.
        return reply

    def is_gone(self, reply: Reply) -> bool:
        if reply.status != 200 or "data" in reply.body or not reply.body.get("errors"):
            return False
        return all(str(error.get("type")).endswith(_GONE) for error in reply.body["errors"])

    def next_query(self, reply: Reply) -> Query:
        token = reply.body.get("meta", {}).get("next_token")
        return {"pagination_token": token} if token else {}

    def cost(self, body: Record) -> float:
        data = body.get("data", [])
        items = [*(data if isinstance(data, list) else [data])]
        items += [item for included in body.get("includes", {}).values() for item in included]
        return sum(_USER_PRICE if "username" in item else _ITEM_PRICE for item in items)
