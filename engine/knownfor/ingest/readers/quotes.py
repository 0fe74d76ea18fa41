"""The rows of lines of CSV whose quotes may not be by the book. A stray quote costs at most its own row."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_MOST_LINES_IN_A_ROW = 1000
_LINES_LOOKED_AT = 50


class Row(NamedTuple):
    cells: list[str] | None
    """None if they cannot be told apart."""
    start: int
    end: int
    """The row's first line, and the one after its last."""


def lenient_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])


@dataclass(frozen=True)
class Lines:
    lines: list[str]
    """Each ends in a line break."""
    separator: str
    width: int
    last: bool
    """The file ends with them."""

    def rows(self) -> Iterator[Row]:
        """All but a row that runs on beyond the lines."""
        start = 0
        while start < len(self.lines) and (row := self._row(start)):
            yield row
            start = row.end

    def _row(self, start: int) -> Row | None:
        line = self.lines[start]
        if '"' not in line:
            return Row(line[:-1].split(self.separator), start, start + 1)
        for escape in (None, "\\"):  # Some tools write a quote inside quotes as \".
            following = map(self.lines.__getitem__, range(start, len(self.lines)))
            reader = csv.reader(
                following, delimiter=self.separator, escapechar=escape, strict=True, skipinitialspace=True
            )
            try:
                cells = next(reader)
            except csv.Error as error:
                if "end of data" in str(error) and self._may_run_on(start):
                    return None
                continue
            end = start + reader.line_num
            if len(cells) == self.width or not any(map(self._is_whole_row, range(start + 1, end))):
                return Row(cells, start, end)
        return self._damaged_row(start)

    def _may_run_on(self, start: int) -> bool:
        """A quote that is still open after very many lines, which are rows themselves, was never meant."""
        if self.last:
            return False
        if len(self.lines) - start < _MOST_LINES_IN_A_ROW:
            return True
        return not all(map(self._is_whole_row, range(start + 1, start + _LINES_LOOKED_AT)))

    def _damaged_row(self, start: int) -> Row:
        line = self.lines[start]
        if self.separator == "\t" and line.count("\t") == self.width - 1 and not self._mended(line):
            return Row(line[:-1].split("\t"), start, start + 1)  # Many TSV files use no quoting at all.
        for end in range(start + 1, min(start + _LINES_LOOKED_AT, len(self.lines)) + 1):
            if cells := self._mended("".join(self.lines[start:end])):
                return Row(cells, start, end)
            if end == len(self.lines) or self._is_whole_row(end):
                break
        if line.count('"') % 2 == 0:
            return Row(lenient_cells(line, self.separator), start, start + 1)  # Such as: "Quoted" and more.
        return Row(None, start, start + 1)

    def _mended(self, text: str) -> list[str] | None:
        """The cells, if they fit the header when only a quote before a separator closes a cell."""
        separator = re.escape(self.separator)
        cell = re.compile(rf'(?s)(?: *"(.*?)"|(?! *")([^{separator}\n]*))(?:{separator}|\n\Z)')
        cells = []
        at = 0
        while at < len(text):
            found = cell.match(text, at)
            if not found:
                return None
            cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
            at = found.end()
        return cells if len(cells) == self.width else None

    def _is_whole_row(self, at: int) -> bool:
        """Whether a line can stand as a row. The end of a quoted text that has a separator in it cannot."""
        line = self.lines[at]
        cells = lenient_cells(line, self.separator)
        closes_a_quote = line.count('"') % 2 == 1 and any(cell.endswith('"') for cell in cells)
        return len(cells) == self.width and not closes_a_quote
