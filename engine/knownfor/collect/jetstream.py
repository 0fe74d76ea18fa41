"""Listens to Bluesky's live stream for hashtags or words. Every few seconds of it are one entry of the journal."""

import socket
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count
from typing import cast
from urllib.parse import urlencode, urlsplit

import regex
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, WebSocketException
from websockets.sync.client import connect

from knownfor.collect import client
from knownfor.collect.bluesky_api import AT_ONCE, BlueskyApi
from knownfor.collect.bluesky_sources import Source
from knownfor.collect.collector import batches
from knownfor.collect.journal import Entry
from knownfor.collect.people import Record, objects_in
from knownfor.text.grammar import fold

QUIET_SECONDS = 2.0
"""A stream that is silent for this long has nothing more to replay."""
_SERVER = "https://jetstream.us-east.bsky.network"
_POST = "app.bsky.feed.post"
_REPOST = "app.bsky.feed.repost"
_STRETCH_SECONDS = 5
_REPLAY_SECONDS = 36 * 3600
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_JOINS = rf"[\w--[{_UNSPACED}]]"
_WORD_EDGE = rf"(?:(?<!{_JOINS})|(?!{_JOINS}))"


def listen(api: BlueskyApi, terms: list[Source]) -> None:
    listener = _Listener(api, matcher(terms))
    profiles: dict[str, Record] = {}
    with closing(listener.stream):
        for number in count():
            stretch = api.recall(f"stream {number}", listener.next_stretch).body or {}
            profiles |= {profile["did"]: profile for profile in stretch["profiles"]}
            for event in stretch["events"]:
                _apply(event, listener.kept)
            listener.cursor = stretch["cursor"]
            if stretch["ended_at"]:
                break
    api.tally.listened_minutes = round(max(stretch["ended_at"] - listener.start, 0) / 60, 2)
    posts: dict[str, list[Record]] = {}
    for uri, event in listener.kept.items():
        posts.setdefault(_original(event) or uri, []).append(event)
    for uri, events in posts.items():
        if uri in listener.kept:  # Reposts go with their original.
            api.draft.settle(f"post {uri}", *events)
            for did in (event["did"] for event in events):
                api.draft.settle(f"profile {did}", {"profiles": [profiles[did]]})


def matcher(terms: list[Source]) -> Callable[[Record], bool]:
    """Whether a post has one of the hashtags, or one of the words as a whole word where its script has spaces."""
    hashtags = {fold(term.name) for term in terms if term.kind == "hashtag"}
    spelt = [rf"#{regex.escape(name)}(?!\w|-\w)" for name in hashtags]
    spelt += [_WORD_EDGE + regex.escape(fold(term.name)) + _WORD_EDGE for term in terms if term.kind == "word"]
    pattern = regex.compile("|".join(spelt), regex.VERSION1)

    def matches(post: Record) -> bool:
        tags = [node["tag"] for node in objects_in(post.get("facets")) if "tag" in node] + list(post.get("tags") or ())
        return any(fold(tag) in hashtags for tag in tags) or bool(pattern.search(fold(post["text"])))

    return matches


class _Listener:
    def __init__(self, api: BlueskyApi, matches: Callable[[Record], bool]) -> None:
        self.api = api
        self.matches = matches
        self.kept: dict[str, Record] = {}
        self.is_catching_up = api.journal.find("listening") is not None
        self.start = api.noted_time("listening")
        self.end = self.start + api.plan.listen * 60
        self.cursor = int(self.start * 1e6)
        """The time of the last event, in microseconds. The server replays from there."""
        self.last_wanted = self.end if self.is_catching_up else None
        """The end by the server's clock. Reading may lag behind, so our own clock cannot say that it is reached."""
        self.stream = self._events()

    def next_stretch(self) -> Entry:
        kept = dict(self.kept)
        events = []
        ended_at = None
        until = time.monotonic() + _STRETCH_SECONDS
        if self.is_catching_up and time.time() - self.cursor / 1e6 > _REPLAY_SECONDS:
            ended_at = self.cursor / 1e6
        while ended_at is None and time.monotonic() < until:
            event = next(self.stream)
            if self._is_over(event):
                ended_at = self.end
            elif event:
                self.cursor = event["time_us"]
                if self._is_wanted(event, kept):
                    _apply(event, kept)
                    events.append(event)
        self.api.done = min((time.time() - self.start) / (self.end - self.start), 1)
        self.api.say(f"Listening: {len(kept):,} posts and reposts so far")
        return Entry(request="", body={**self._with_profiles(events), "cursor": self.cursor, "ended_at": ended_at})

    def _is_over(self, event: Record | None) -> bool:
        if event is None:
            return time.time() >= self.end
        seconds = event["time_us"] / 1e6
        self.last_wanted = self.last_wanted or seconds + self.end - self.start
        return bool(time.time() >= self.end and seconds >= self.last_wanted)

    def _with_profiles(self, events: list[Record]) -> Record:
        """Only a profile shows who has opted out, so a post whose author has none is not kept."""
        authors = list(dict.fromkeys(event["did"] for event in events if _record_of(event)))
        profiles = []
        for dids in batches(authors, AT_ONCE):
            profiles += (self.api.fetch(self.api.address("actor.getProfiles"), {"actors": dids}).body or {})["profiles"]
        known = {profile["did"] for profile in profiles}
        return {"events": [own for own in events if own["did"] in known or not _record_of(own)], "profiles": profiles}

    def _is_wanted(self, event: Record, kept: dict[str, Record]) -> bool:
        try:
            if event["kind"] == "account":
                return not event["account"]["active"] and any(own["did"] == event["did"] for own in kept.values())
            if _address(event) in kept or _original(event) in kept:
                return True
            return event["commit"]["collection"] == _POST and self.matches(event["commit"]["record"])
        except (LookupError, TypeError, AttributeError):  # Anyone may write a record of any shape.
            return False

    def _events(self) -> Generator[Record | None, None, None]:
        """None stands for a silence. A cut connection is made again, from the last event."""
        pauses = iter(client.PAUSES)
        server = self.api.plan.service or _SERVER
        while True:
            cursor = self.cursor
            try:
                yield from _connected(server, cursor if self.is_catching_up else None)
            except ConnectionClosed as error:
                had_nothing_more = self.cursor == cursor and isinstance(error, ConnectionClosedOK)
                if had_nothing_more:
                    yield None
                if had_nothing_more or self.cursor != cursor:
                    pauses = iter(client.PAUSES)
                cause = str(error)
            except (OSError, WebSocketException, ValueError) as error:
                cause = str(error)
            pause = next(pauses, None)
            if pause is None:
                raise client.CollectError(f"Cannot listen to {server}: {cause}. {client.GO_ON}")
            self.is_catching_up = True
            time.sleep(pause)


def _connected(server: str, cursor: int | None) -> Iterator[Record | None]:
    query = {"wantedCollections": [_POST, _REPOST]} | ({"cursor": [str(cursor)]} if cursor else {})
    parts = urlsplit(server)
    address = (parts.hostname, parts.port or (443 if parts.scheme == "https" else 80))
    url = f"ws{server.removeprefix('http')}/subscribe?{urlencode(query, doseq=True)}"
    # With a socket of ours, the library follows no redirect.
    with socket.create_connection(address, client.TIMEOUT_SECONDS) as line:
        line.settimeout(None)
        with connect(url, sock=line, user_agent_header=client.USER_AGENT, close_timeout=1, max_size=1 << 23) as stream:
            while True:
                try:
                    event = client.parsed(stream.recv(QUIET_SECONDS))
                except TimeoutError:
                    yield None
                else:
                    if isinstance(event, dict) and isinstance(event.get("time_us"), int):
                        yield event


def _apply(event: Record, kept: dict[str, Record]) -> None:
    """An event may come twice, and the last one for an address counts."""
    if event["kind"] == "account":
        for uri in [uri for uri, own in kept.items() if own["did"] == event["did"]]:
            del kept[uri]
    elif _record_of(event):
        kept[_address(event)] = event
    else:
        kept.pop(_address(event), None)


def _address(event: Record) -> str:
    return f"at://{event['did']}/{event['commit']['collection']}/{event['commit']['rkey']}"


def _record_of(event: Record) -> Record | None:
    return cast(Record | None, event.get("commit", {}).get("record"))


def _original(event: Record) -> str | None:
    record = _record_of(event)
    return str(record["subject"]["uri"]) if record and event["commit"]["collection"] == _REPOST else None
