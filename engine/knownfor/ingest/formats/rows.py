"""Where a JSON format puts what it finds in a record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from knownfor.data.tables import REQUIRED
from knownfor.ingest.batch import Batch, Origin, cell_text, text_array, trimmed
from knownfor.ingest.identifiers import NOT_PUBLIC, account_named
from knownfor.ingest.questions import Answer, Question, Subject, UnansweredError
from knownfor.ingest.ties import Tie, tie_of
from knownfor.text.grammar import fold, without_accents
from knownfor.text.stated import hashtag_name

Record = dict[str, Any]
Shape = tuple[str, bool, str, tuple[str, ...]]
"""A table, whether its rows are context, their platform, and the names of their columns."""
ADVERT = "an advert"
FOLLOWERS_ONLY = NOT_PUBLIC["private"]
_PROFILE = ("account_id", "handle", "name", "description", "location")
# Columns that a batch has even if no row fills them.
_ALWAYS = {"posts": ["text"], "lists": ["list_id", "owner_id"], "listings": ["list_id", "owner_id"]}


@dataclass(frozen=True)
class Format:
    """One kind of JSON record: how to tell it, and how to read it."""

    name: str
    platform: str
    recognises: Callable[[Record, "Rows"], bool]
    """Must not raise, whatever the record holds."""
    read: Callable[[Record, "Rows"], object]
    """May take the record's shape for granted: one that lacks a field is skipped and counted."""


def dig(record: Any, *path: str) -> Any:
    """The value at the end of a path of keys, or None."""
    for key in path:
        if not isinstance(record, dict):
            return None
        record = record.get(key)
    return record


def first_of(items: object) -> Record:
    """The first object of an array, by which to tell what the array holds."""
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


def with_hashtags(text: str, hashtags: Iterable[str]) -> str:
    """The text, followed by those of a post's hashtags that its platform keeps outside it."""
    lowered = text.lower()
    names = [hashtag_name(name) for name in hashtags if f"#{name}" not in lowered]
    if not names:
        return text
    written = without_accents(fold(text))
    return text + "".join(f" #{name}" for name in names if name and without_accents(fold(f"#{name}")) not in written)


@dataclass
class FolderFacts:
    """What one file of an X archive tells the files beside it."""

    owner: str | None = None
    long_texts: dict[str, str] = field(default_factory=dict)
    """The whole text of each long post, by its opening."""


@dataclass
class Rows:
    """Gathers the rows that a file's records give, and hands them on in batches."""

    origin: Origin
    answer: Answer
    folder: FolderFacts
    variable: str = ""
    """The JavaScript variable to which the file assigns its JSON, if any."""
    platform: str = ""
    line: int = 0
    """The line and the `platform` of the record in hand."""
    count: int = 0
    """How many rows have come since the last batch."""
    _rows: defaultdict[Shape, dict[tuple, int]] = field(default_factory=lambda: defaultdict(dict))
    """For each shape, the values of its rows and their lines."""
    _skipped: list[tuple[str, int]] = field(default_factory=list)
    _ignored: Counter[str] = field(default_factory=Counter)
    _main_table: str = "posts"

    def add(self, table: str, context: bool = False, **columns: Any) -> None:
        """A row with some of the table's `COLUMNS`."""
        self.add_values(table, context, tuple(columns), tuple(columns.values()))

    def add_values(self, table: str, context: bool, names: tuple[str, ...], values: tuple) -> None:
        # Context repeats all the time and is kept once. Other rows are kept apart by a number, as each is counted.
        if not context:
            values = (*values, self.count)
        self._rows[table, context, self.platform, names].setdefault(values, self.line)
        self.count += 1

    def account(
        self, account: Any, handle: Any, name: Any, description: Any, location: Any = None, context: bool = True
    ) -> str:
        """Adds a profile, and gives the id by which other rows name the account."""
        key = account if type(account) is str else cell_text(account)
        if not key:
            key = "@" + handle
        self.add_values("accounts", context, _PROFILE, (key, handle, name, description, location))
        return key

    def skip(self, reason: str) -> None:
        self._skipped.append((reason, self.line))
        self.count += 1

    def ignore(self, what: str) -> None:
        """For a kind of record that is in order but of no use, such as a like."""
        self._ignored[what] += 1

    def each(self, items: Iterable[Any] | None, read: Callable[..., object], *more: Any, context: bool = False) -> None:
        """Calls `read(item, self, *more)` for each item, so that one bad item loses no other."""
        for item in items or ():
            try:
                read(item, self, *more)
            except (LookupError, TypeError, AttributeError, ValueError):
                if not context:
                    self.skip("a field that this format always has is missing")

    def accounts(self, items: Iterable[Any] | None, profile: Callable[..., str], tie: Tie | None) -> None:
        """Adds each account by `profile(item, rows, context)`, with its tie if there is one."""

        def read(item: Any, rows: "Rows") -> None:
            account = profile(item, rows, tie is not None)
            if tie:
                rows.add(tie.table, False, **tie.others, **{tie.role: account})

        self.each(items, read)

    def tie(self, ask: bool = True) -> Tie | None:
        """What ties the accounts of a file that does not say."""
        tie = tie_of(self.answer, self.platform)
        if ask and not tie and not self.answer.get("as_is"):
            raise self._question("accounts")
        return tie

    def member_of_all(self, ask: bool = True) -> str | None:
        """Who is on each of the lists of a file that does not say."""
        if "lists_with" in self.answer:
            return account_named(self.answer["lists_with"], self.platform)
        if ask and not self.answer.get("as_is"):
            raise self._question("lists")
        return None

    def add_list(self, member: str | None, **details: Any) -> None:
        """Adds a list, with a listing if one of its members is known."""
        if member:
            self.add("listings", False, member_id=member, **details)
        else:
            self.add("lists", False, **details)

    def owner(self) -> str:
        """Whose file this is."""
        if self.folder.owner is not None:
            return self.folder.owner
        if "owner" not in self.answer:
            raise self._question("owner")
        return account_named(self.answer["owner"], self.platform)

    def _question(self, subject: Subject) -> UnansweredError:
        return UnansweredError(Question(self.origin.source, subject))

    def batches(self, last: bool = False) -> Iterator[Batch]:
        """Hands over the rows so far. Skipped records count towards the file's main table."""
        if last and self._ignored:
            counts = [f"{what} ({count:,})" for what, count in self._ignored.most_common()]
            self.origin.note(f"Not needed: {', '.join(counts)}.")
        shapes = sorted(self._rows, key=self._importance)
        self._main_table = next((table for table, context, _, _ in shapes if not context), self._main_table)
        for shape in shapes:
            table, context, platform, names = shape
            rows = self._rows[shape]
            if rows:
                # The number that keeps rows apart has no name, and is dropped here.
                columns = dict(zip(names, zip(*rows, strict=True), strict=False))
                columns["platform"] = (platform,) * len(rows)
                yield self._batch(table, context, columns, list(rows.values()))
        if self._skipped:
            reasons, lines = zip(*self._skipped, strict=True)
            yield self._batch(self._main_table, False, {"problem": reasons}, lines)
        self._rows.clear()
        self._skipped = []
        self.count = 0

    def _importance(self, shape: Shape) -> tuple[bool, int]:
        """Sorts a file's own rows before their context, and many rows before few."""
        _, context, _, _ = shape
        return context, -len(self._rows[shape])

    def _batch(self, table: str, context: bool, columns: dict[str, tuple], lines: Sequence[int]) -> Batch:
        empty = dict.fromkeys([*REQUIRED[table], *_ALWAYS.get(table, ()), "problem"], pa.nulls(len(lines), pa.string()))
        cells = {name: trimmed(text_array(values)) for name, values in columns.items()}
        return Batch(self.origin, table, pa.table({**empty, **cells, "line": pa.array(lines)}), context)
