"""Erasing an account from the saved responses, and keeping it out of later collections."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from knownfor.collect import people
from knownfor.collect.draft import UNIT, as_line, names_anyone, saved_records
from knownfor.collect.journal import Entry, read_entry
from knownfor.collect.people import Record
from knownfor.collect.saved import SavedCollection, add_erased, saved_collections
from knownfor.core.files import SCRATCH, replacing
from knownfor.text.topics import ERASED

_LINKS = ("url", "uri")
_TITLES = ("name", "tag")
_WORDS = ("text", "description", "content", "note", "spoiler_text", "displayName", "display_name", "title", "alt")


def accounts_called(workspace: Path, names: Collection[str], by_handle: bool) -> list[Record]:
    """The saved profiles that have one of these ids or, `by_handle`, handles."""
    wanted = {name.lstrip("@").lower() for name in names}
    found = {}
    for saved in saved_collections(workspace):
        records = [(record for _, record in saved_records(saved.responses)), (own.body for own in _entries(saved))]
        for node in (node for part in records for record in part for node in people.objects_in(record)):
            ids = people.ids_of(node)
            if ids and (ids & wanted or (by_handle and people.handle_of(node) in wanted)):
                found[frozenset(ids), people.handle_of(node)] = node
    return list(found.values())


@dataclass(frozen=True)
class Eraser:
    workspace: Path
    profiles: list[Record]
    from_text: Callable[[str], str]
    from_title: Callable[[str], str]
    """These take the account's names out of other people's words, and out of the names of their lists."""

    def count(self) -> int:
        """How many saved responses would change."""
        changed = 0
        for saved in saved_collections(self.workspace):
            changed += sum(self._record(record) != record for _, record in saved_records(saved.responses))
            changed += sum(self._entry(entry) != entry for entry in _entries(saved))
        return changed

    def erase(self) -> None:
        collections = saved_collections(self.workspace)
        with ExitStack() as stack:
            for saved in collections:
                stack.enter_context(saved.held())
            if self._ids:
                add_erased(self.workspace, map(people.digest, self._ids))
            for saved in collections:
                for leftover in saved.folder.glob(f"{SCRATCH}*"):
                    leftover.unlink()
                sources = [source for source in saved.plan.sources if not self._names_it(source)]
                saved.save_plan(saved.plan.model_copy(update={"sources": sources}))
                _rewrite(saved.journal, (own.line() for own in map(self._entry, _entries(saved)) if own))
                records = (self._record(record) for _, record in saved_records(saved.responses))
                _rewrite(saved.responses, (as_line(record) for record in records if record))

    def _record(self, record: Record) -> Record | None:
        left = people.without(record, self._is_subject)
        if not left or not names_anyone(left) or self._has_id(left[UNIT]):
            return None
        return dict(self._scrubbed(left))

    def _entry(self, entry: Entry) -> Entry | None:
        """One that is dropped is fetched again, if the collection still wants it."""
        left = entry.body and people.without(entry.body, self._is_subject)
        if (entry.body and not left) or self._has_id(entry.request):
            return None
        return entry.model_copy(update={"body": self._scrubbed(left)})

    def _scrubbed(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            # Somebody else's own address must stay whole, though it may bear the same name on another server.
            whole = _LINKS if people.ids_of(value) or "account" in value else ()
            return {name: part if name in whole else self._scrubbed(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [self._scrubbed(part, key) for part in value]
        if not isinstance(value, str):
            return value
        text = self._traces.sub(ERASED, value)
        if key in _TITLES:
            return self.from_title(text)
        is_link = key.endswith(_LINKS) and text.startswith("http")
        return self.from_text(text) if key in _WORDS or is_link else text

    def _is_subject(self, account: str) -> bool:
        return account.lower() in self._ids

    def _has_id(self, text: str) -> bool:
        return not self._ids.isdisjoint(re.split(r"[\s/?&=,]", text.lower()))

    def _names_it(self, source: str) -> bool:
        names = self._ids | {people.handle_of(profile) for profile in self.profiles}
        words = {word.lstrip("@") for word in re.split(r"[\s/?&=,]|from:|to:", source.lower())}
        return not names.isdisjoint(words) or self._traces.sub("", source) != source or self.from_text(source) != source

    @cached_property
    def _ids(self) -> set[str]:
        return {own for profile in self.profiles for own in people.ids_of(profile)}

    @cached_property
    def _traces(self) -> re.Pattern[str]:
        """A link to its profile, which is how Mastodon writes a mention, and its ids wherever they stand."""
        ids = "|".join(re.escape(own) for own in self._ids if not own.isdigit() or len(own) > 7) or "(?!)"
        return re.compile(rf'<a href="(?:{ids})".*?</a>|(?<![\w.-])(?:{ids})(?![\w@-]|\.\w)', re.IGNORECASE)


def _entries(saved: SavedCollection) -> Iterator[Entry]:
    if saved.journal.exists():
        with saved.journal.open("rb") as file:
            yield from filter(None, map(read_entry, file))


def _rewrite(path: Path, lines: Iterator[bytes]) -> None:
    if path.exists():
        with replacing(path) as scratch, scratch.open("wb") as file:
            file.writelines(lines)
