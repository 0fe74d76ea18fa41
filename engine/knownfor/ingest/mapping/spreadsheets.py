"""From a sheet to batches: finds its layout, or takes the analyst's mapping, and applies it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.batch import Batch, Origin, trimmed
from knownfor.ingest.identifiers import account_named, platform_named
from knownfor.ingest.mapping import headers, matching
from knownfor.ingest.mapping.authors import AUTHOR_ROLES
from knownfor.ingest.mapping.escapes import unescaped_cells
from knownfor.ingest.mapping.layout import OWNER, apply
from knownfor.ingest.mapping.matching import Match
from knownfor.ingest.mapping.names import known_names, plain
from knownfor.ingest.mapping.values import is_data
from knownfor.ingest.questions import Answer, Question, UnansweredError, UnrecognisedError
from knownfor.ingest.readers.sheet import SHOWN_ROWS, Sheet
from knownfor.ingest.ties import tie_of

_COLUMNS_NAMED = 25
_TOTAL = re.compile(r"(?:Grand total|Grand Total|Totals?|TOTAL|Sum|Summe|Gesamt|Totale|Totaal|Итого|合計|合计):?")


@dataclass
class Mappings:
    """By the signature of a header: the mappings that earlier imports were given, and those that this one is."""

    remembered: dict[str, Answer] = field(default_factory=dict)
    learnt: dict[str, Answer] = field(default_factory=dict)
    first_error: InputError | None = None
    """A mapping need not suit every file of a folder, but it is a mistake if it suits none."""

    def for_header(self, header: list[str], answer: Answer, origin: Origin) -> Answer:
        """The answer with the mapping that holds for this header: the one given now, or else a remembered one."""
        signature = matching.signature(header)
        answer = answer.copy()
        origin.remembered = signature in self.remembered
        if columns := answer.pop("columns", None):
            try:
                places = matching.places(origin.source, header, columns)
            except InputError as error:
                self.first_error = self.first_error or error
            else:
                self.learnt[signature] = {"columns": {role: _lasting_name(header, at) for role, at in places.items()}}
                if "platform" in answer:
                    self.learnt[signature]["platform"] = answer["platform"]
        if origin.remembered and signature not in self.learnt:
            origin.note("Read with the mapping that was given for these columns before.")
        elif origin.remembered and _filled(self.learnt[signature]) != _filled(self.remembered[signature]):
            earlier = ", ".join(f"{name} as {role}" for role, name in _filled(self.remembered[signature]).items())
            origin.note(f"This mapping replaces the one that was remembered for these columns ({earlier}).")
        mapping = self.learnt.get(signature) or self.remembered.get(signature, {})
        return {**mapping, **answer}


def _filled(mapping: Answer) -> dict[str, str]:
    return {role: name for role, name in mapping["columns"].items() if name}


def _lasting_name(header: list[str], at: int | None) -> str:
    """By its name if that tells it from the others, as the next file may have its columns in another order."""
    if at is None:
        return ""
    name = header[at]
    return name if name and header.count(name) == 1 else str(at + 1)


def read_sheet(sheet: Sheet, answer: Answer, mappings: Mappings) -> Iterator[Batch]:
    origin = sheet.origin
    first_row, header, has_header, found = _find_header(sheet, answer)
    if has_header:
        answer = mappings.for_header(header, answer, origin)
    sample = sheet.sample(first_row)
    found = found or _match(origin, header, answer, sample)

    platform = found.layout.platform
    if not platform and "platform" in answer:
        platform = platform_named(answer["platform"])
    origin.platform = platform
    _describe(origin, found, header, sample[:SHOWN_ROWS])
    constants = _owner_columns(found, answer, origin)

    wanted = sorted(set(found.places.values()))
    for cells in sheet.read(first_row, len(header), wanted):
        rows = _tidy(_unescaped(cells, found), wanted, header if has_header else None)
        if not len(rows):
            continue
        columns = {name: rows[str(at)] for name, at in found.places.items()}
        columns |= {name: pa.repeat(value, len(rows)) for name, value in constants.items()}
        columns |= {"line": rows["line"], "problem": rows["problem"]}
        for batch in apply(found.layout, origin, columns, platform):
            origin.has_content = origin.has_content or _has_content(batch)
            yield from _with_answers(batch, answer, platform)
    if sample and "text" in found.places and found.layout.roles and not origin.has_content:
        _question_empty_text(origin, found, header, answer)


def _match(origin: Origin, header: list[str], answer: Answer, sample: Sequence[Sequence[str]]) -> Match:
    """A later stretch of a JSON file keeps what was assumed for the first."""
    assumed = {role: origin.columns[role] for role in origin.assumed}
    found = matching.match(origin.source, header, assumed | answer.get("columns", {}), sample, "owner" in answer)
    return replace(found, assumed=(*assumed, *found.assumed))


def _unescaped(cells: pa.Table, found: Match) -> pa.Table:
    """The own tables' ids stay as they are."""
    for at in {at for role, at in found.places.items() if not (found.literal and role.endswith("_id"))}:
        name = str(at)
        cells = cells.set_column(cells.column_names.index(name), name, unescaped_cells(cells[name].cast(pa.string())))
    return cells


def _has_content(batch: Batch) -> bool:
    """Only a repost can do without a text."""
    empty = {name: cells.null_count for name, cells in zip(batch.cells.column_names, batch.cells.columns, strict=True)}
    has_text = empty.get("text", len(batch.cells)) < len(batch.cells)
    return has_text or 0 in (empty.get("repost_of_author_id"), empty.get("repost_of_post_id"))


def _question_empty_text(origin: Origin, found: Match, header: list[str], answer: Answer) -> None:
    """A text column that is empty throughout is the wrong one, unless there is no other or the analyst chose it."""
    name = origin.columns["text"]
    unused = _unused(found, header)
    if not unused or "text" in answer.get("columns", {}):
        origin.note(f"The text column, {name}, is empty in every row.")
        return
    fault = f"has a text column, {name}, that is empty in every row (it also has: {_first_few(unused)})"
    columns = {role: column for role, column in origin.columns.items() if role != "text"}
    raise UnansweredError(Question(origin.source, "columns", fault, "posts", origin.header, columns, origin.rows, True))


class _Top(NamedTuple):
    first_row: int
    """The place of the first row of data."""
    header: list[str]
    has_header: bool
    found: Match | None = None
    """The layout, if it is one that has no header."""


def _find_header(sheet: Sheet, answer: Answer) -> _Top:
    header_row = headers.find_header(sheet.head) if sheet.titled else 0
    header = [cell.strip() for cell in sheet.head[header_row]]
    if len(header) > limits.COLUMNS:
        source = sheet.origin.source
        raise UnrecognisedError(f"{source} has over {limits.COLUMNS:,} columns. Keep only those that you need.")
    if sheet.titled:
        found = None if "columns" in answer else matching.headerless(sheet.head)
        if found:
            return _Top(0, list(found.layout.headerless), False, found)
        if answer.get("no_header"):
            return _without_header(sheet, headers.rows_of_comments(sheet.head))
        if known_names(header) < 2 and is_data(header, sheet.sample(header_row + 1)):
            sheet.origin.note("Its first row is like the others, so it was read as data and not as a header.")
            return _without_header(sheet, header_row)
    return _Top(header_row + 1, header, True)


def _without_header(sheet: Sheet, first_row: int) -> _Top:
    width = max(map(len, sheet.head[first_row:]))
    return _Top(first_row, [str(at + 1) for at in range(width)], False)


def _owner_columns(found: Match, answer: Answer, origin: Origin) -> dict[str, str]:
    """The columns that the file lacks, and that its owner fills in every row."""
    if OWNER in found.layout.sources:
        if "owner" not in answer:
            raise UnansweredError(Question(origin.source, "owner"))
        return {OWNER: account_named(answer["owner"], origin.platform)}
    if found.layout.name == "posts" and not AUTHOR_ROLES & found.places.keys():
        return {"author": account_named(answer["owner"], origin.platform)}
    return {}


def _describe(origin: Origin, found: Match, header: list[str], shown: Sequence[Sequence[str]]) -> None:
    """Records how the sheet is read, for its receipt and its preview."""
    layout = found.layout
    origin.literal = found.literal
    origin.table = layout.outputs[0].table
    if layout.note:
        origin.note(layout.note)
    if not layout.roles:
        origin.format = layout.name
        return
    origin.format = "table" if found.literal else "spreadsheet"
    origin.header = tuple(header)
    origin.rows = shown
    origin.layout = layout.name
    origin.assumed = found.assumed
    origin.columns = {role: header[at] for role, at in found.places.items()}

    read_as = {role: f"{name} as {role}" for role, name in origin.columns.items() if plain(name) != plain(role)}
    renamed = [text for role, text in read_as.items() if role not in found.assumed]
    assumed = [text for role, text in read_as.items() if role in found.assumed]
    unused = _unused(found, header)
    notes = [f"Assumed from the values: {_first_few(assumed)}."] if assumed else []
    notes += found.notes
    if renamed:
        notes.append(f"Columns read: {_first_few(renamed)}.")
    if unused:
        notes.append(f"Columns not used: {_first_few(unused)}.")
    origin.note_columns(notes)


def _unused(found: Match, header: list[str]) -> list[str]:
    return [name for at, name in enumerate(header) if name and at not in found.places.values()]


def _first_few(names: list[str]) -> str:
    named = ", ".join(names[:_COLUMNS_NAMED])
    return f"{named} and others" if len(names) > _COLUMNS_NAMED else named


def _tidy(cells: pa.Table, wanted: list[int], header: list[str] | None) -> pa.Table:
    """Trims every cell, and drops empty rows and the repeats of the header that files joined end to end have."""
    columns = {str(at): trimmed(cells[str(at)]) for at in wanted}
    problems = cells["problem"]
    if _ends_in_totals(list(columns.values())):
        is_last = pa.array(np.arange(len(cells)) == len(cells) - 1)
        problems = pc.if_else(is_last, "it is a row of totals", problems)
    tidy = pa.table({**columns, "line": cells["line"], "problem": problems})
    keep = reduce(pc.or_, map(pc.is_valid, (*columns.values(), cells["problem"])))
    if header:
        repeats = [pc.equal(columns[str(at)], header[at]).fill_null(False) for at in wanted[:2]]
        keep = pc.and_not(keep, reduce(pc.and_, repeats))
    if wanted[0] == 0 and columns["0"][-1:].to_pylist() == ["```"]:  # It was pasted with its Markdown fence.
        all_but_last = np.arange(len(keep)) < len(keep) - 1
        keep = pc.and_(keep, pa.array(all_but_last))
    return tidy if pc.all(keep).as_py() else tidy.filter(keep)


def _ends_in_totals(columns: list[pa.ChunkedArray]) -> bool:
    label, *sums = [cell for cells in columns for cell in cells[-1:].to_pylist() if cell] or [""]
    return bool(_TOTAL.fullmatch(label)) and all(re.fullmatch(r"[-\d., ]+", cell) for cell in sums)


def _with_answers(batch: Batch, answer: Answer, platform: str | None) -> Iterator[Batch]:
    """A spreadsheet need not be asked, but may be told, whose lists it has or what ties its accounts."""
    cells = batch.cells
    if batch.table == "listings" and "owner" in answer and "curator_id" not in cells.column_names:
        role = "owner_id" if "list_id" in cells.column_names else "curator_id"
        owner = pa.repeat(account_named(answer["owner"], platform), len(cells))
        batch = replace(batch, cells=cells.append_column(role, owner))
    yield batch
    if batch.table == "accounts" and not batch.context and (tie := tie_of(answer, platform)):
        columns = {name: pa.repeat(value, len(cells)) for name, value in tie.others.items()}
        columns[tie.role] = cells["account_id"]
        columns |= {name: cells[name] for name in ("platform", "line", "problem") if name in cells.column_names}
        yield Batch(batch.origin, tie.table, pa.table(columns), answered=frozenset(tie.others))
