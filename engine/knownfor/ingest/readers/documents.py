"""JSON files: hands each record to the format that knows it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from knownfor.core.gc_pause import gc_paused
from knownfor.ingest.batch import Batch, Origin
from knownfor.ingest.formats import FORMATS
from knownfor.ingest.formats.rows import FolderFacts, Format, Rows
from knownfor.ingest.questions import Answer
from knownfor.ingest.readers.json_records import BROKEN, Records
from knownfor.ingest.readers.json_table import read_json_table
from knownfor.ingest.readers.sheet import Sheet

# JavaScript that only assigns JSON to a variable is cut at the equals sign, and never run. Lines of JSON
# may start with a stray one, as when a file was split.
JSON_OPENING = re.compile(
    rb"""\s*(?:(?P<variable>\w+(?:\.\w+)+) *= *(?=\[)|(?=\{\s*["}]|\[\s*[\[\]{]|(?:.*+\n){1,3}\{".*\}\n))"""
)
_TRIED_RECORDS = 50
_ROWS_AT_ONCE = 20_000


def read_json(origin: Origin, chunks: Iterator[bytes], answer: Answer, folder: FolderFacts) -> Iterator[Batch | Sheet]:
    """Batches if the first records are of a known format, and otherwise sheets."""
    first = next(chunks)
    opening = JSON_OPENING.match(first)
    assert opening
    rows = Rows(origin, answer, folder, (opening["variable"] or b"").decode())
    records = iter(Records(origin.source, chain([first[opening.end() :]], chunks)))
    tried = []
    current = None
    for line, record in islice(records, _TRIED_RECORDS):
        tried.append((line, record))
        current = _format_of(record, rows, None)
        if current:
            break
    if current is None:
        yield from read_json_table(origin, chain(tried, records))
        return

    records = chain(tried, records)
    more = True
    while more:
        with gc_paused():  # Collecting garbage would take a third of the time.
            more = _fill(rows, records, current)
            batches = list(rows.batches(last=not more))
        yield from batches


def _fill(rows: Rows, records: Iterator[tuple[int, object]], likeliest: Format) -> bool:
    """Reads a batch's worth of records. True if more may follow."""
    for line, record in records:
        rows.line = line
        if known := _format_of(record, rows, likeliest):
            rows.origin.format = rows.origin.format or known.name
            rows.platform = known.platform
            rows.each([record], known.read)
        else:
            rows.skip("not a complete JSON record" if record is BROKEN else "not a post, account, list or follow")
        if rows.count > _ROWS_AT_ONCE:
            return True
    return False


def _format_of(record: object, rows: Rows, likeliest: Format | None) -> Format | None:
    if not isinstance(record, dict):
        return None
    if likeliest and likeliest.recognises(record, rows):
        return likeliest
    return next((known for known in FORMATS if known.recognises(record, rows)), None)
