"""What an import did with every row it read."""

from pydantic import BaseModel, computed_field

LINES_KEPT = 1000


class Skipped(BaseModel):
    reason: str
    rows: int
    lines: list[int]
    """The first `LINES_KEPT` of them."""

    def describe_lines(self, most: int = 10) -> str:
        shown = ", ".join(map(str, self.lines[:most]))
        return f"line{'s' * (self.rows > 1)} {shown}" + (f" and {self.rows - most:,} more" if self.rows > most else "")


class FileReceipt(BaseModel):
    """One file or sheet. Always `read = loaded + duplicate + skipped`; empty rows are not counted."""

    source: str
    table: str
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

    @property
    def loaded(self) -> int:
        return sum(file.loaded for file in self.files)

    def rows(self) -> list[dict[str, str | int]]:
        """The counts, one row a file."""
        names = ("table", "read", "loaded", "duplicate", "skipped")
        return [{"file": file.source} | {name: getattr(file, name) for name in names} for file in self.files]

    def remarks(self) -> list[str]:
        """Every reason and note, as sentences."""
        remarks = []
        for file in self.files:
            remarks += [f"{file.source}: skipped {skip.describe_lines()}: {skip.reason}." for skip in file.skips]
            remarks += [f"{file.source}: {note}" for note in file.notes]
        if self.passed_over:
            more = f" and {len(self.passed_over) - 10:,} more" if len(self.passed_over) > 10 else ""
            remarks.append(f"Passed over, as they hold no table: {', '.join(self.passed_over[:10])}{more}.")
        if not self.loaded:
            remarks.append("Nothing was new, so the workspace is unchanged.")
        return remarks
