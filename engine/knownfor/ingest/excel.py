"""Excel workbooks: every sheet that holds one of the tables."""

import io
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from knownfor.ingest.sheet import Sheet, batch_of_rows, cell_text
from knownfor.ingest.tables import UnrecognisedError, find_header, recognise


def read_excel(source: str, content: bytes) -> Iterator[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets, passed_over = [], {}
    for name in workbook.sheet_names:
        typed_rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = [[cell_text(value) for value in row] for row in typed_rows]
        if not rows:
            continue
        label = f"{source}, sheet {name}" if len(workbook.sheet_names) > 1 else source
        at = find_header(rows)
        try:
            header = recognise(label, rows[at])
        except UnrecognisedError as error:
            passed_over[name] = error
        else:
            sheets.append(Sheet(label, header, iter([batch_of_rows(header, enumerate(rows[at + 1 :], start=at + 2))])))
    if not sheets:
        raise next(iter(passed_over.values()), UnrecognisedError(f"{source} is empty. Add a header and rows."))
    sheets[0].notes.extend(f"Sheet {name} holds none of the tables and was passed over." for name in passed_over)
    yield from sheets
