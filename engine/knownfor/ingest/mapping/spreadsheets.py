"""From a sheet to batches: finds its layout, or takes the analyst's mapping, and applies it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.batch import Batch, Origin, trimmed
from knownfor.ingest.identifiers import account_named, platform_named
from knownfor.ingest.mapping import matching
from knownfor.ingest.mapping.layout import OWNER, apply
from knownfor.ingest.mapping.matching import Match
from knownfor.ingest.questions import Answer, Question, UnansweredError, UnrecognisedError
from knownfor.ingest.readers.sheet import Sheet
from knownfor.ingest.ties import tie_of

_SHOWN_ROWS = 5


@dataclass
class Mappings:
    """By the signature of a header: the mappings that earlier imports were given, and those that this one is."""

    remembered: dict[str, Answer] = field(default_factory=dict)
    learnt: dict[str, Answer] = field(default_factory=dict)
    misfit: InputError | None = None
    """A mapping need not suit every file of a folder, but it is a mistake if it suits none."""

    def for_header(self, header: list[str], answer: Answer, origin: Origin) -> Answer:
        signature, answer = matching.signature(header), answer.copy()
        if columns := answer.pop("columns", None):
            try:
                places = matching.places(origin.source, header, columns)
            except InputError as error:
                self.misfit = self.misfit or error
            else:
                self.learnt[signature] = {"columns": {role: _lasting_name(header, at) for role, at in places.items()}}
                if "platform" in answer:
                    self.learnt[signature]["platform"] = answer["platform"]
        if signature not in self.learnt and signature in self.remembered:
            origin.note("Read with the mapping that was given for these columns before.")
        return {**self.learnt.get(signature, self.remembered.get(signature, {})), **answer}


def _lasting_name(header: list[str], at: int | None) -> str:
    """By its name if that tells it from the others, as the next file may have its columns in another order."""
    return "" if at is None else header[at] if header[at] and header.count(header[at]) == 1 else str(at + 1)


def read_sheet(sheet: Sheet, answer: Answer, mappings: Mappings) -> Iterator[Batch]:
    origin = sheet.origin
    first = matching.find_header(sheet.head) if sheet.titled else 0
    header = [cell.strip() for cell in sheet.head[first]]
    if len(header) > limits.COLUMNS:
        raise UnrecognisedError(f"{origin.source} has over {limits.COLUMNS:,} columns. Keep only those that you need.")
    found = matching.headerless(sheet.head) if sheet.titled and "columns" not in answer else None
    if found:
        first, header = 0, list(found.layout.headerless)
    elif answer.get("no_header") and sheet.titled:
        first, header = 0, [str(at + 1) for at in range(max(map(len, sheet.head)))]
    else:
        first += 1
        answer = mappings.for_header(header, answer, origin)
    shown = [row for row in sheet.head[first:] if any(row)][:_SHOWN_ROWS]
    found = found or matching.match(origin.source, header, answer.get("columns", {}), shown, "owner" in answer)

    layout = found.layout
    origin.platform = platform = layout.platform or (
        platform_named(answer["platform"]) if "platform" in answer else None
    )
    _describe(origin, found, header, shown)
    constants = {}
    if OWNER in layout.sources:
        if "owner" not in answer:
            raise UnansweredError(Question(origin.source, "owner"))
        constants[OWNER] = account_named(answer["owner"], platform)
    elif layout.name == "posts" and not {"author", "author_id"} & found.places.keys():
        constants["author"] = account_named(answer["owner"], platform)

    wanted = sorted(set(found.places.values()))
    for cells in sheet.read(first, len(header), wanted):
        rows = _tidy(cells, wanted, header if first else None)
        if len(rows):
            columns = {name: rows[str(at)] for name, at in found.places.items()}
            columns |= {name: pa.repeat(value, len(rows)) for name, value in constants.items()}
            for batch in apply(layout, origin, columns | {name: rows[name] for name in ("line", "problem")}, platform):
                yield from _answered(batch, answer, platform)


def _describe(origin: Origin, found: Match, header: list[str], shown: Sequence[Sequence[str]]) -> None:
    layout = found.layout
    origin.literal, origin.table = found.literal, layout.outputs[0].table
    origin.format = "table" if found.literal else "spreadsheet" if layout.roles else layout.name
    if layout.note:
        origin.note(layout.note)
    if layout.roles:
        origin.header, origin.rows = tuple(header), shown
        origin.columns = {role: header[at] for role, at in found.places.items()}
        renamed = [
            f"{name} as {role}" for role, name in origin.columns.items() if matching.plain(name) != matching.plain(role)
        ]
        unused = [name for at, name in enumerate(header) if name and at not in found.places.values()]
        origin.notes[:] = [note for note in origin.notes if not note.startswith("Columns ")]
        for label, names in (("read", renamed), ("not used", unused)):
            if names:
                origin.note(f"Columns {label}: {', '.join(names[:25])}{' and others' * (len(names) > 25)}.")


def _tidy(cells: pa.Table, wanted: list[int], header: list[str] | None) -> pa.Table:
    """Trims every cell, and drops empty rows and the repeats of the header that files joined end to end have."""
    columns = {str(at): trimmed(cells[str(at)]) for at in wanted}
    tidy = pa.table({**columns, "line": cells["line"], "problem": cells["problem"]})
    keep = reduce(pc.or_, map(pc.is_valid, (*columns.values(), cells["problem"])))
    if header:
        repeats = [pc.equal(columns[str(at)], header[at]).fill_null(False) for at in wanted[:2]]
        keep = pc.and_not(keep, reduce(pc.and_, repeats))
    if wanted[0] == 0 and columns["0"][-1:].to_pylist() == ["```"]:  # It was pasted with its Markdown fence.
        keep = pc.and_(keep, pa.array(np.arange(len(keep)) < len(keep) - 1))
    return tidy if pc.all(keep).as_py() else tidy.filter(keep)


def _answered(batch: Batch, answer: Answer, platform: str | None) -> Iterator[Batch]:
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
