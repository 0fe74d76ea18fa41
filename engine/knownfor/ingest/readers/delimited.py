"""CSV and its relatives: any common separator, a title above the header, line breaks inside quotes."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.batch import Origin
from knownfor.ingest.mapping.headers import header_score
from knownfor.ingest.readers.quotes import Lines, lenient_cells
from knownfor.ingest.readers.sheet import HEAD_ROWS, SAMPLED_ROWS, Sheet, cells_of, cells_of_rows
from knownfor.ingest.sources.decoding import table_text

_SEPARATORS = ",;\t|"
_SPACED_PAIR = re.compile(rb"(?:#.*|[\w@.-]+ [\w@.-]+(?: [\d.]+| \{\})?)?")
_HEAD_BYTES = 1 << 20
_SAMPLED_LINES = 5 * SAMPLED_ROWS
_LEAST_BLOCK_BYTES = 1 << 20
_QUOTE = ord('"')
_LINE_BREAK = ord("\n")


def read_delimited(origin: Origin, chunks: Iterator[bytes]) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
    start = b""
    for chunk in chunks:
        start += chunk
        if len(start) >= _HEAD_BYTES:
            break
    lines = start[:_HEAD_BYTES].split(b"\n", HEAD_ROWS)[:HEAD_ROWS]
    readings = {
        separator: [lenient_cells(line.decode(errors="replace"), separator) for line in lines]
        for separator in _SEPARATORS + (" " if _is_spaced_edge_list(lines) else "")
    }
    separator = max(readings, key=lambda separator: header_score(readings[separator]))

    def read(first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
        bytes_above = sum(len(line) + 1 for line in lines[:first])
        body = start[bytes_above:]
        return _Parser(origin, separator, width, wanted, first + 1).tables(chain([body], chunks))

    def whole_rows(first: int) -> list[list[str]]:
        text = start[:_HEAD_BYTES].decode(errors="replace")
        below = list(islice(io.StringIO(text), first, first + _SAMPLED_LINES))
        width = len(readings[separator][max(first - 1, 0)])
        rows = Lines([line.removesuffix("\n") + "\n" for line in below], separator, width, last=True).rows()
        return [row.cells for row in islice(rows, SAMPLED_ROWS) if row.cells]

    return Sheet(origin, readings[separator], read, whole_rows=whole_rows)


def _is_spaced_edge_list(lines: list[bytes]) -> bool:
    """Network tools write two accounts a line, parted by a space."""
    return len(lines) > 2 and all(map(_SPACED_PAIR.fullmatch, lines[:-1]))


@dataclass
class _Parser:
    """Reads each block with Arrow if it can, and otherwise with Python's slower and more forgiving `csv`."""

    origin: Origin
    separator: str
    width: int
    wanted: Sequence[int]
    line: int
    """The number of the next line to be read."""

    def tables(self, chunks: Iterator[bytes]) -> Iterator[pa.Table]:
        rest = b""
        for chunk in chunks:
            block = rest + chunk
            end = block.rfind(b"\n") + 1
            if end:
                cells, end = self._parse_with_arrow(block, end) or self._parse_with_csv(block[:end], last=False)
                yield cells
            rest = block[end:]
            if len(rest) > limits.ROW_BYTES:
                raise InputError(
                    f"{self.origin.source}, line {self.line}: this row is over {limits.ROW_BYTES >> 20} MB long. "
                    "Look for a quote that is never closed, or for missing line breaks."
                )
        if rest:
            yield self._parse_with_csv(rest + b"\n", last=True)[0]

    def _parse_with_arrow(self, block: bytes, end: int) -> tuple[pa.Table, int] | None:
        """The whole rows of a block, read at full speed, and their size: if its quoting is strictly by the book."""
        row_starts = None
        quoted = block.find(b'"', 0, end) >= 0
        if quoted:
            found = self._quoted_rows(np.frombuffer(block, np.uint8, end))
            if found is None:
                return None
            row_starts, end = found
        names = [str(at) for at in range(self.width)]
        try:
            table = arrow_csv.read_csv(
                pa.py_buffer(block).slice(0, end),
                arrow_csv.ReadOptions(column_names=names, block_size=max(end // 2 + 1, _LEAST_BLOCK_BYTES)),
                arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=quoted, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), include_columns=[names[at] for at in self.wanted]
                ),
            )
        except pa.ArrowInvalid:
            return None
        lines = self.line + (np.arange(len(table) + 1) if row_starts is None else row_starts)
        self.line = int(lines[-1])
        return cells_of(dict(zip(self.wanted, table.columns, strict=True)), lines[:-1]), end

    def _quoted_rows(self, letters: np.ndarray) -> tuple[np.ndarray, int] | None:
        """The line of the block on which each row starts, and the byte at which the last whole row ends.

        None if a quote stands inside a cell, or no row is whole.
        """
        quotes = np.flatnonzero(letters == _QUOTE)
        breaks = np.flatnonzero(letters == _LINE_BREAK)
        # A line break ends a row if an even number of quotes comes before it.
        last_lines = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)
        beside_quotes = np.concatenate([letters[quotes[::2] - 1], letters[quotes[1::2] + 1]])
        if not len(last_lines) or not np.isin(beside_quotes, [_QUOTE, _LINE_BREAK, ord(self.separator)]).all():
            return None
        return np.concatenate([[0], last_lines + 1]), int(breaks[last_lines[-1]]) + 1

    def _parse_with_csv(self, block: bytes, last: bool) -> tuple[pa.Table, int]:
        """The same for any block. A row that runs on beyond it is left for the next."""
        lines = io.StringIO(table_text(block, self.origin)).readlines()
        rows = list(Lines(lines, self.separator, self.width, last).rows())
        done = rows[-1].end if rows else 0
        cells = cells_of_rows(self.width, self.wanted, ((self.line + row.start, row.cells) for row in rows))
        self.line += done
        # A broken letter has another size in the text, so the bytes are counted by their line breaks.
        read_part = block.rsplit(b"\n", len(lines) - done + 1)[0]
        return cells, len(read_part) + 1 if done else 0
