"""At their real sizes, the stated limits refuse in one line and in little memory."""

import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from faults.children import command_with_memory
from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.readers import json_records
from knownfor.running.registry import TASKS, settings_table

MEMORY = 700 << 20


def workbook(*cells):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["author_id", "text"])
        for cell in cells:
            sheet.write(*cell)
    return content.getvalue()


def open_document(text, rows):
    """OpenDocument says that a row repeats, where xlsx writes each of them."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    table = (
        f"<table:table-row>{cell('author_id')}{cell('text')}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="{rows}">{cell("a")}{cell(text)}</table:table-row>'
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="a">{table}</table:table></office:body>')
    return content.getvalue()


def repeating_parquet():
    rows, content = 100_000, io.BytesIO()
    texts = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), ["x" * 1_000_000])
    parquet.write_table(pa.table({"account_id": texts}), content, store_schema=False, write_statistics=False)
    return content.getvalue()


def endless_record():
    """Each megabyte has enough noise to stay below the limit on expansion."""
    megabyte = b'"%s",' % random.Random(0).randbytes(5000).hex().encode() + b"[1,2,3]," * (1 << 17)
    return gzip.compress(b'{"a":[') + gzip.compress(megabyte) * 300


TOO_MUCH = {
    "row is over 16 MB": lambda: b'author_id,text\na,"' + b"x" * (25 << 20),
    "over 20,000 columns": lambda: b"author_id,text" + b",c" * 20_000 + b"\na,b\n",
    "record is over 256 MB": endless_record,
    "more than 200 levels": lambda: b'{"a":' * 1_000_000,
    "over 300 times its size": lambda: gzip.compress(b"account_id\n") + gzip.compress(b"1" * 999 * 999 + b"\n") * 5000,
    "300 times its size": repeating_parquet,
    "spans over 100,000,000 cells": lambda: workbook((1_000_000, 100, "stray")),
    "over 2 GB unpacked": lambda: workbook(*((row, 1, text) for text in ["x" * 32_000] for row in range(1, 70_000))),
}


@pytest.mark.parametrize("message", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_in_little_memory(message, workspace, write, child):
    path = write("data.csv", TOO_MUCH[message]())
    status, said = child(command_with_memory, MEMORY, "import", path, "-w", workspace.folder).heard()
    assert (status, said.count("\n"), workspace.folder.exists()) == (1, 1, False)
    assert message in said


def test_a_workbook_that_is_tried_apart_is_read_below_the_limit_and_stopped_past_it(workspace, write, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100 << 20)
    assert workspace.import_data(write("small.ods", open_document("hello", 1))).loaded == 1
    with pytest.raises(InputError, match="unpacked"):
        workspace.import_data(write("large.ods", open_document("x" * 32_000, 30_000)))


def test_short_rows_under_a_wide_header_take_no_room_for_it(workspace, write, child):
    path = write("data.csv", "author_id,text" + ",c" * 16_000 + "\n" + "a,b\n" * 20_000)
    assert child(command_with_memory, MEMORY, "import", path, "-w", workspace.folder).heard()[0] == 0


def test_nesting_is_followed_through_escapes_wherever_a_piece_ends(monkeypatch):
    text = json.dumps({"a\\": ['"[[[', {"b": '\\"]}\\\\'}], "c": [[["]"]]]})
    for size in range(1, 12):
        monkeypatch.setattr(json_records, "_PIECE_BYTES", size)
        nesting = json_records._Nesting().follow(text[:-1])
        assert (nesting.least, nesting.depth, nesting.most) == (1, 1, 4)


WITH_TESTS = {own.name: own for task in TASKS.values() for own in (task, task.evaluation.tested(task))}


@pytest.mark.parametrize("task", WITH_TESTS.values(), ids=WITH_TESTS)
def test_every_number_of_every_model_is_bounded(task):
    for model in {type(preset.model): preset.model for preset in task.models.values()}.values():
        for name in (name for name, field in type(model).model_fields.items() if field.annotation in (int, float)):
            for absurd in (10**9, -1, "nan", "inf"):
                with pytest.raises(InputError, match=f"^{name} cannot be"):
                    model.changed({name: absurd})


def test_a_setting_s_range_is_shown():
    assert settings_table("mf").set_index("setting").range["factors"] == "from 1 up to 1,024"


def test_the_manual_states_the_limits():
    page = (Path(__file__).parents[2] / "docs" / "reliability.md").read_text(encoding="utf-8")
    stated = [f"{size >> 20} MB" for size in (limits.ROW_BYTES, limits.RECORD_CHARACTERS)]
    stated += [f"{limits.WORKBOOK_BYTES >> 30} GB"]
    counts = (limits.COLUMNS, limits.JSON_DEPTH, limits.ARCHIVE_DEPTH, limits.EXPANSION, limits.SHEET_CELLS)
    assert [limit for limit in [*stated, *(f"{count:,}" for count in counts)] if f"| {limit} " not in page] == []
