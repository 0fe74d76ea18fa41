"""What an import did with every row it read."""

from collections import Counter, defaultdict

from pydantic import BaseModel, computed_field

LINES_KEPT = 1000
_COUNTS = ("read", "loaded", "duplicate", "skipped")
_FILES_NAMED = 30


class Skipped(BaseModel):
    reason: str
    rows: int
    lines: list[int]
    """The first `LINES_KEPT` of them, where they are known."""

    def describe_lines(self, most: int = 10) -> str:
        lines = list(dict.fromkeys(self.lines))
        shown = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:most]))}"
        if len(lines) == len(self.lines) > 0:
            return shown + (f" and {self.rows - most:,} more" if self.rows > most else "")
        counted = f"{self.rows:,} row{'s' * (self.rows > 1)}"
        return f"{counted} on {shown}{' and others' * (len(lines) > most)}" if lines else counted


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
    """By which the import can be undone. One that brought nothing new has none."""

    @property
    def loaded(self) -> int:
        return sum(file.loaded for file in self.files)

    def describe_sources(self) -> str:
        return _files(len({file.source for file in self.files}), self.files[0].source)

    def rows(self) -> list[dict[str, str | int]]:
        """The counts: a row for each table of each file or, when there are many files, of each format."""
        groups: defaultdict[object, list[FileReceipt]] = defaultdict(list)
        for at, file in enumerate(self.files):
            groups[(file.format, file.table) if len(self.files) > _FILES_NAMED else at].append(file)
        return [
            {"file": _files(len(files), files[0].source), "format": files[0].format, "table": files[0].table}
            | {name: sum(getattr(file, name) for file in files) for name in _COUNTS}
            for files in groups.values()
        ]

    def remarks(self) -> list[str]:
        """Every reason and note, as sentences. A note that many files share is given once."""
        remarks = []
        shared = Counter(note for file in self.files for note in file.notes)
        for file in self.files:
            remarks += [f"{file.source}: skipped {skip.describe_lines()}: {skip.reason}." for skip in file.skips]
            remarks += [f"{_files(shared.pop(note), file.source)}: {note}" for note in file.notes if note in shared]
        remarks += self.notes
        if self.passed_over:
            more = f" and {len(self.passed_over) - 10:,} more" if len(self.passed_over) > 10 else ""
            remarks.append(f"Passed over, as they hold nothing to import: {', '.join(self.passed_over[:10])}{more}.")
        if self.number is None:
            remarks.append("Nothing was new, so the workspace is unchanged.")
        return remarks


def _files(count: int, first: str) -> str:
    return first + (f" and {count - 1:,} more" if count > 1 else "")
