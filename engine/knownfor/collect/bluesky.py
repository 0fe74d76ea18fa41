"""Bluesky: starter packs and lists, grown through their members' own, with follows and posts if they are asked for."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from knownfor.collect import jetstream
from knownfor.collect.bluesky_api import AT_ONCE, PAGE, SEARCH, BlueskyApi
from knownfor.collect.bluesky_sources import Source, read_source
from knownfor.collect.collector import MOST_FOLLOWS, batches
from knownfor.collect.people import Record
from knownfor.core.wording import counted

_ENDORSING = ("app.bsky.graph.defs#curatelist", "app.bsky.graph.defs#referencelist")
_LISTS_AT_FIRST = 10
"""A member's further lists wait until everyone has had a turn, so that one curator cannot take the whole budget."""


class Lead(NamedTuple):
    """A list to fetch. A starter pack's members are on a list, whose own name may be a placeholder."""

    uri: str
    pack: Record | None = None

    @property
    def unit(self) -> str:
        return f"pack {self.pack['uri']}" if self.pack else f"list {self.uri}"


class Bluesky(BlueskyApi):
    def walk(self) -> None:
        self.met: dict[str, bool] = {}  # For each list, whether it was fetched to its end.
        self.lists = 0
        self.leads: list[Iterator[Lead]] = []
        self.named: dict[str, None] = {}
        self.curators: dict[str, None] = {}
        self.times_listed: Counter[str] = Counter()
        sources = {text: read_source(text) for text in self.plan.sources}
        heard = {text: own for text, own in sources.items() if self.plan.listen and own.kind in ("hashtag", "word")}
        if heard:
            jetstream.listen(self, list(heard.values()))
        for text, source in sources.items():
            if text not in heard and not self._start_from(text, source):
                self.tally.not_found.append(text)
        if self.leads:  # In turns, so that each source gets its share of the budget.
            self._take(filter(None, chain.from_iterable(zip_longest(*self.leads))))
        if self.plan.grow:
            named_lists = self.lists
            self._take(self._leads_from_members())
            self.tally.grown_lists = self.lists - named_lists
        self._check_earlier_lists()
        self._follows_and_feeds()
        self._check_earlier_posts()

    def _start_from(self, text: str, source: Source) -> bool:
        """False if the source leads to nothing."""
        self.say(f"Looking up {text}")
        if source.kind == "link":
            source = self.resolve_link(source)
        if source.kind == "hashtag":
            return self._search_posts(source.name)
        if source.kind == "word":
            packs = self._packs("graph.searchStarterPacks", q=source.name)
            first = list(islice(packs, 1))
            self.leads.append(chain(first, packs))
            return bool(first)
        profile = self.call("actor.getProfile", actor=source.name)
        if profile is None:
            return False
        did = profile["did"]
        if source.kind == "pack":
            return self._pack(f"at://{did}/app.bsky.graph.starterpack/{source.key}")
        if source.kind == "list":
            return self._list(Lead(f"at://{did}/app.bsky.graph.list/{source.key}"))
        self.named[did] = None
        self.draft.settle(f"profile {did}", {"profiles": [profile]})
        self.leads.append(self._leads_of(profile))
        if self.plan.follows:  # Most people have made no list, but follow some who have.
            self.times_listed.update(dict.fromkeys(self._follows(did), 0))
        return True

    def _take(self, leads: Iterator[Lead]) -> None:
        """Fetches lists while the budget lasts."""
        while self.lists < self.plan.budget:
            lead = next(leads, None)
            if lead is None:
                return
            with self.attempt():
                self._list(lead)
        self.tally.budget_reached = self.plan.budget

    def _pack(self, uri: str) -> bool:
        found = self.call("graph.getStarterPack", starterPack=uri)
        if found is None:
            self.draft.settle(f"pack {uri}")
            return False
        pack = found["starterPack"]
        return self._list(Lead(pack["record"]["list"], pack))

    def _list(self, lead: Lead) -> bool:
        """False if it is gone or private, or is for moderation."""
        if lead.uri in self.met:
            if self.met[lead.uri]:
                self.draft.settle(lead.unit)
            return True
        self.met[lead.uri] = False
        members: dict[str, None] = {}
        curator = None
        for page in self.call_pages("graph.getList", list=lead.uri):
            if page["list"]["purpose"] not in _ENDORSING:
                self.tally.moderation_lists += 1
                break
            curator = page["list"]["creator"]["did"]
            if lead.pack:
                page["list"] |= {key: lead.pack["record"].get(key) for key in ("name", "description")}
            self.draft.keep(lead.unit, page)
            members |= dict.fromkeys(item["subject"]["did"] for item in page["items"])
            self.say(self._so_far())
        self.met[lead.uri] = True
        self.draft.settle(lead.unit)
        if curator:
            self.lists += 1
            self.curators[curator] = None
            self.times_listed.update(members.keys())
            self.done = min(self.lists / self.plan.budget, 1) * self._share_for_lists
        return curator is not None

    def _so_far(self) -> str:
        return f"{counted(self.lists, 'list')} and {counted(len(self.times_listed), 'account')} so far"

    @property
    def _share_for_lists(self) -> float:
        return 0.3 if self.plan.follows or self.plan.posts else 1

    def _packs(self, method: str, **query: str) -> Iterator[Lead]:
        for page in self.call_pages(method, **query):
            yield from (Lead(pack["record"]["list"], pack) for pack in page["starterPacks"])

    def _leads_of(self, profile: Record) -> Iterator[Lead]:
        """A profile says whether there is anything to ask for, which spares two requests for most accounts."""
        has = profile.get("associated") or {}
        if has.get("starterPacks", 1):
            yield from self._packs("graph.getActorStarterPacks", actor=profile["did"])
        if has.get("lists", 1):
            for page in self.call_pages("graph.getLists", actor=profile["did"]):
                for view in page["lists"]:
                    if view["purpose"] in _ENDORSING:
                        yield Lead(view["uri"])
                    elif view["uri"] not in self.met:
                        self.met[view["uri"]] = True
                        self.tally.moderation_lists += 1

    def _leads_from_members(self) -> Iterator[Lead]:
        """Those who are on most lists go first, which keeps the study near where it started."""
        asked = set(self.named)
        later: deque[Iterator[Lead]] = deque()
        while True:
            waiting = (did for did in {**self.curators, **self.times_listed} if did not in asked)
            batch = heapq.nlargest(AT_ONCE, waiting, key=self.times_listed.__getitem__)
            if not batch and not later:
                return
            asked.update(batch)
            self.say(f"{self._so_far()}; looking for their own lists")
            turns = []
            with self.attempt():
                turns = [self._leads_of(profile) for profile in self.profiles(batch)] if batch else [later.popleft()]
            for leads in turns:
                some: list[Lead] = []
                with self.attempt():
                    some = list(islice(leads, _LISTS_AT_FIRST))
                if len(some) == _LISTS_AT_FIRST:
                    later.append(leads)
                yield from some

    def _check_earlier_lists(self) -> None:
        for uri in self.draft.unsettled("pack"):
            with self.attempt():
                self._pack(uri)
        for uri in self.draft.unsettled("list"):
            with self.attempt():
                self._list(Lead(uri))

    def _follows_and_feeds(self) -> None:
        everyone = {**self.named, **self.curators, **dict(self.times_listed.most_common())}
        chosen = list(everyone)[: self.plan.accounts]
        work: list[tuple[Callable[[str], object], str]] = []
        work += [(self._follows, did) for did in chosen if self.plan.follows]
        work += [(self._feed, did) for did in chosen if self.plan.posts]
        work += [(self._follows, did) for did in self.draft.unsettled("follows")]
        work += [(self._feed, did) for did in self.draft.unsettled("feed")]
        work = list(dict.fromkeys(work))
        for at, (fetch, did) in enumerate(work):
            self.done = self._share_for_lists + (1 - self._share_for_lists) * at / len(work)
            self.say(f"Follows and posts: {at:,} of {len(work):,}")
            with self.attempt():
                fetch(did)

    def _follows(self, did: str) -> list[str]:
        unit = f"follows {did}"
        followed = []
        if not self.draft.is_settled(unit):
            for page in self.up_to(MOST_FOLLOWS, self.call_pages("graph.getFollows", actor=did), "follows"):
                self.draft.keep(unit, page)
                followed += [profile["did"] for profile in page["follows"]]
            self.draft.settle(unit)
        return followed

    def _feed(self, did: str) -> None:
        """It goes back as far as the last time did, which shows what has been deleted since."""
        unit = f"feed {did}"
        oldest = min((_feed_time(item) for page in self.draft.earlier(unit) for item in page["feed"]), default=None)
        size = PAGE if oldest else min(self.plan.posts, PAGE)
        count = 0
        for page in self.call_pages("feed.getAuthorFeed", actor=did, limit=size):
            wanted = [
                item
                for at, item in enumerate(page["feed"], start=count)
                if at < self.plan.posts or (oldest and _feed_time(item) >= oldest)
            ]
            count += len(page["feed"])
            self.draft.keep(unit, {"feed": wanted})
            if len(wanted) < len(page["feed"]) or (not oldest and count >= self.plan.posts):
                break
        self.draft.settle(unit)

    def _search_posts(self, hashtag: str) -> bool:
        count = 0
        for page in self.up_to(self.plan.most_posts, self.call_pages(SEARCH, q=f"#{hashtag}", sort="latest"), "posts"):
            for post in page["posts"]:
                self.draft.settle(f"post {post['uri']}", post)
            count += len(page["posts"])
            self.say(f"#{hashtag}: {count:,} posts so far")
        return count > 0

    def _check_earlier_posts(self) -> None:
        self.say("Checking what was collected before")
        for uris in batches(self.draft.unsettled("post"), AT_ONCE):
            with self.attempt():
                found = self.call("feed.getPosts", uris=uris) or {}
                still_there = {post["uri"] for post in found["posts"]}
                for uri in uris:
                    self.draft.settle(f"post {uri}", *(self.draft.earlier(f"post {uri}") if uri in still_there else ()))
        for dids in batches(self.draft.unsettled("profile"), AT_ONCE):
            with self.attempt():
                profiles = {profile["did"]: profile for profile in self.profiles(dids)}
                for did in dids:
                    self.draft.settle(f"profile {did}", *([{"profiles": [profiles[did]]}] if did in profiles else ()))


def _feed_time(item: Record) -> str:
    return str((item.get("reason") or item["post"]).get("indexedAt", ""))
