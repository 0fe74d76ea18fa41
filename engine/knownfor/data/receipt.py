"""What an import did with every row it read."""

from collections import Counter, defaultdict

from pydantic import BaseModel, computed_field

from knownfor.core.wording import counted
from knownfor.data.collected import Collected

LINES_KEPT = 1000
_COUNTS = ("read", "loaded", "duplicate", "skipped")
_FILES_NAMED = 30
_PASSED_OVER_NAMED = 10


class Skipped(BaseModel):
    """The rows of a file that have the same fault."""

    reason: str
    rows: int
    lines: list[int]
    """The first `LINES_KEPT` of them, where they are known."""

    def describe_lines(self, most: int = 10) -> str:
        """Such as "lines 3, 7 and 12 more", or "40 rows on line 2" where a line holds several rows."""
        lines = list(dict.fromkeys(self.lines))
        if not lines:
            return counted(self.rows, "row")
        noun = "lines" if len(lines) > 1 else "line"
        shown = f"{noun} {', '.join(map(str, lines[:most]))}"
        if len(lines) == len(self.lines):
            return f"{shown} and {self.rows - most:,} more" if self.rows > most else shown
        others = " and others" if len(lines) > most else ""
        return f"{counted(self.rows, 'row')} on {shown}{others}"


class FileReceipt(BaseModel):
    """One table of a file or sheet. Always `read = loaded + duplicate + skipped`; empty rows are not counted."""

    source: str
    table: str
    format: str = ""
    read: int = 0
    loaded: int = 0
    skips: list[Skipped] = []
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def skipped(self) -> int:
        return sum(skip.rows for skip in self.skips)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def duplicate(self) -> int:
        return self.read - self.loaded - self.skipped


class Receipt(BaseModel):
    files: list[FileReceipt]
    passed_over: list[str] = []
    """Files in a folder or archive that hold none of the tables."""
    notes: list[str] = []
    number: int | None = None
    """The number by which the import can be undone. An import that brought nothing new has none."""
    collected: Collected | None = None
    """How the file came about, if Knownfor collected it."""

    @property
    def loaded(self) -> int:
        return sum(file.loaded for file in self.files)

    def describe_sources(self) -> str:
        return _files(len({file.source for file in self.files}), self.files[0].source)

    def rows(self) -> list[dict[str, str | int]]:
        """The counts: a row for each table of each file or, when there are many files, of each format."""
        groups = self._by_format() if len(self.files) > _FILES_NAMED else [[file] for file in self.files]
        return [_summed(files) for files in groups]

    def _by_format(self) -> list[list[FileReceipt]]:
        groups = defaultdict(list)
        for file in self.files:
            groups[file.format, file.table].append(file)
        return list(groups.values())

    def remarks(self) -> list[str]:
        """Every reason and note, as sentences. A note that many files share is given once."""
        remarks = self.collected.sentences() if self.collected else []
        files_with_note = Counter(note for file in self.files for note in file.notes)
        for file in self.files:
            remarks += [f"{file.source}: skipped {skip.describe_lines()}: {skip.reason}." for skip in file.skips]
            for note in file.notes:
                if note in files_with_note:
                    remarks.append(f"{_files(files_with_note.pop(note), file.source)}: {note}")
        remarks += self.notes
        if self.passed_over:
            named = ", ".join(self.passed_over[:_PASSED_OVER_NAMED])
            unnamed = len(self.passed_over) - _PASSED_OVER_NAMED
            remarks.append(f"Passed over, as they hold nothing to import: {_and_more(named, unnamed)}.")
        if self.number is None and not self.collected:
            remarks.append("Nothing was new, so the workspace is unchanged.")
        return remarks


def _summed(files: list[FileReceipt]) -> dict[str, str | int]:
    first = files[0]
    row: dict[str, str | int] = {"file": _files(len(files), first.source), "format": first.format, "table": first.table}
    for name in _COUNTS:
        row[name] = sum(getattr(file, name) for file in files)
    return row


def _files(count: int, first: str) -> str:
    return _and_more(first, count - 1)


def _and_more(named: str, unnamed: int) -> str:
    return f"{named} and {unnamed:,} more" if unnamed > 0 else named
