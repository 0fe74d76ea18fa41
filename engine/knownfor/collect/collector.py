"""What the platforms' collectors share: asking once, paging, and leaving out those who must be left out."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

from knownfor.collect import people
from knownfor.collect.client import Client, CollectError, Reply, ServerFaultError
from knownfor.collect.draft import Draft
from knownfor.collect.journal import Entry, Journal
from knownfor.collect.people import Record
from knownfor.collect.plan import PLATFORM_NAMES, Plan
from knownfor.collect.saved import SavedCollection, erased_digests
from knownfor.core.progress import Progress
from knownfor.data.collected import Collected

Item = TypeVar("Item")
Query = Mapping[str, Any]

MOST_FOLLOWS = 5000
"""For one account."""
_MOST_PAGES = 10_000
_MOST_FAULTS_IN_A_ROW = 3


class NotServedError(CollectError):
    """A server does not know a kind of request."""


class Collector(ABC):
    """`walk` must ask the same things in the same order when it gets the same answers, or it could not resume."""

    def __init__(self, saved: SavedCollection, secrets: Mapping[str, str], progress: Progress) -> None:
        self.saved = saved
        self.plan = saved.plan
        self.secrets = secrets
        self.progress = progress
        self.done = 0.0
        self.client = Client(self.say, secrets.values(), direct=bool(self.plan.service))
        self.draft = Draft(saved.responses, saved.drafts)
        self.journal = Journal(saved.journal)
        now = datetime.now(UTC)
        self.tally = Collected(
            number=saved.number,
            platform=PLATFORM_NAMES[self.plan.platform],
            sources=self.plan.sources,
            service=self.plan.service,
            started_at=datetime.fromtimestamp(self.noted_time("start"), UTC),
            finished_at=now,
        )
        self.spent = 0.0
        self._excluded = erased_digests(saved.workspace)
        self._requests: set[str] = set()
        self._faults_in_a_row = 0

    @classmethod
    @abstractmethod
    def check(cls, plan: Plan) -> list[str]:
        """Refuses a source that cannot be read, and gives the names of the secrets that the plan needs."""

    @abstractmethod
    def walk(self) -> None:
        """Fetches what the plan asks for, and then checks what an earlier time brought and this one has not met."""

    @abstractmethod
    def is_gone(self, reply: Reply) -> bool:
        """Whether the server says that the thing is deleted or private. Any other refusal stops the collection."""

    @abstractmethod
    def next_query(self, reply: Reply) -> Query:
        """What to add to the query for the next page. It is empty on the last."""

    def send(self, url: str, query: Query) -> Reply:
        return self.client.request(url, query)

    def cost(self, body: Record) -> float:
        return 0

    def collect(self, path: Path) -> Collected:
        """Writes the responses to `path`."""
        with closing(self.client), closing(self.draft), closing(self.journal):
            try:
                self.walk()
            except (LookupError, TypeError, AttributeError) as error:
                raise CollectError(
                    f"A response lacks what {self.tally.platform} documents ({error!r}). Check the server's address."
                ) from error
            self.tally.unchecked = self.draft.write(path, self._cleaned)
        self.tally.responses = len(self._requests)
        self.tally.finished_at = datetime.now(UTC)
        return self.tally

    def say(self, step: str) -> None:
        self.progress(self.done, step)

    def noted_time(self, what: str) -> float:
        """The time now or, after a resume, the time that it was."""
        entry = self.journal.find(what)
        if entry is None or entry.body is None:
            self.journal.add(Entry(request=what, body={"time": time.time()}))
            return self.noted_time(what)
        return float(entry.body["time"])

    def get(self, url: str, query: Query) -> Record | None:
        """None if the thing is gone, or belongs to somebody who is left out. An array comes as `items`."""
        return self.page(url, query).body

    def page(self, url: str, query: Query) -> Entry:
        request = f"{url}?{urlencode(query, doseq=True, safe=':/@')}"
        return self.recall(request, lambda: self.fetch(url, query))

    def pages(self, url: str, query: Query | Callable[[], Query]) -> Iterator[Record]:
        """A short or empty page may have more behind it, so only a cursor that is absent or repeats ends them."""
        cursors: list[Query] = [{}]
        while len(cursors) <= _MOST_PAGES:
            entry = self.page(url, {**(query() if callable(query) else query), **cursors[-1]})
            if entry.body is None:
                return
            yield entry.body
            if entry.next_query in cursors:
                return
            cursors.append(entry.next_query)
        raise ServerFaultError(f"{url} has given {_MOST_PAGES:,} pages, and does not seem to end.")

    def up_to(self, most: int, pages: Iterator[Record], key: str) -> Iterator[Record]:
        """The pages until their arrays under `key` have had `most` items."""
        for page in pages:
            items = page.get(key) or []
            yield page | {key: items[:most]}
            most -= len(items)
            if most <= 0:
                self.tally.cut_short += 1
                return

    def fetch(self, url: str, query: Query) -> Entry:
        """Asks the server, whatever the journal has."""
        reply = self.send(url, query)
        self._faults_in_a_row = 0
        if self.is_gone(reply):
            return Entry(request=url, body=None)
        if reply.status >= 300:
            raise (NotServedError if reply.status == 404 else CollectError)(self.client.refusal(url, reply))
        body = reply.body if isinstance(reply.body, dict) else {"items": reply.body}
        return Entry(request=url, body=body, next_query=dict(self.next_query(reply)), cost=self.cost(body))

    def recall(self, request: str, fetch: Callable[[], Entry]) -> Entry:
        """The journal's entry, which is fetched if there is none. Those who opted out never reach the disk."""
        entry = self.journal.find(request)
        if entry is None:
            entry = fetch()
            entry.request = request
            opted_out = filter(people.has_opted_out, people.objects_in(entry.body))
            entry.opted_out = [sorted(map(people.digest, people.ids_of(account))) for account in opted_out]
            self._exclude(entry.opted_out)
            entry.body = entry.body and self._cleaned(entry.body)
            self.journal.add(entry)
        self._exclude(entry.opted_out)
        if request not in self._requests:
            self._requests.add(request)
            self.spent += entry.cost
        return entry

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Around one unit of many: a server that always fails on it must not hold up the rest for ever."""
        try:
            yield
        except ServerFaultError:
            self._faults_in_a_row += 1
            if self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                raise
            self.tally.failed += 1

    def _exclude(self, accounts: list[list[str]]) -> None:
        for digests in accounts:
            self.tally.opted_out += self._excluded.isdisjoint(digests)
            self._excluded.update(digests)

    def _cleaned(self, record: Record) -> Record | None:
        return people.without(record, lambda account: people.digest(account) in self._excluded)


def batches(items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
