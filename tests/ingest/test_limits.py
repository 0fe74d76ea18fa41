"""Files are read as streams, and refused past the stated limits."""

import gzip
import io
import json
import zipfile

import pytest

from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.readers import delimited, json_records, json_table
from knownfor.ingest.readers.json_records import BROKEN, Records
from knownfor.ingest.sources import decoding
from knownfor.ingest.sources.walk import Upload
from knownfor.ingest.staging import spool
from knownfor.synthetic.sample import sample_files
from knownfor.workspace.imports import repeats

RECORDS = [{"a": 'é "]}', "b": [1, {"c": None}]}, {"a": 12345}, {"a": "😀"}]
LAID_OUT = {
    "lines": "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
    "one line": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2),
    "end to end": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "an array a line": "\n".join(json.dumps([record]) for record in RECORDS),
}


def records(written, size):
    content = written.encode()
    return list(Records("a.json", (content[at : at + size] for at in range(0, len(content), size))))


@pytest.mark.parametrize("form", LAID_OUT)
def test_json_gives_the_same_records_wherever_a_chunk_ends(monkeypatch, form):
    monkeypatch.setattr(json_records, "_LOOKAHEAD", 1)
    for size in range(1, 40):
        assert [record for _, record in records(LAID_OUT[form], size)] == RECORDS


def test_a_cut_line_costs_only_itself_and_so_does_a_damaged_element_of_an_array():
    assert records('{"a": 1}\n{"a": "cu\n{"a":\n{"a": 4}\n{"a', 5) == [
        (1, {"a": 1}),
        (2, BROKEN),
        (3, BROKEN),
        (4, {"a": 4}),
        (5, BROKEN),
    ]
    assert records('[\n {"a": 1},\n {"a" 2},\n {"a": 3}\n]', 99) == [(2, {"a": 1}), (3, BROKEN), (4, {"a": 3})]
    with pytest.raises(InputError, match=r"line 1: .* damaged"):
        records('[{"a": 1}, {"a" 2},\n {"a": 3}\n]', 99)


def test_small_chunks_and_spilling_change_nothing(workspace, sample, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 100_000)
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 10_000)
    monkeypatch.setattr(spool, "HELD_BYTES", 500_000)
    workspace.import_data(sample_files())
    assert (workspace.info(), workspace.fingerprint()) == (sample.info(), sample.fingerprint())


def test_what_only_a_late_row_shows_still_counts(workspace, write, jsonl, stored, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 30)
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 30)
    monkeypatch.setattr(json_table, "ROWS_AT_ONCE", 1)
    monkeypatch.setattr(repeats, "_HASHES_AT_ONCE", 2)
    posts = write("a.csv", "author_id,text,created_at\r\n" + "a,x,03/04/2020\r\n" * 4 + "a,y,03/25/2020\r\n")
    workspace.import_data(posts, jsonl("b.jsonl", {"account_id": "b"}, {"account_id": "a", "location": "Leeds"}))
    assert stored("times") == [("2020-03-04 00:00:00",), ("2020-03-25 00:00:00",)]
    assert stored("accounts")[0] == ("a", None, "Leeds")


def test_a_column_that_only_some_spilt_rows_have_is_kept(workspace, write, stored, monkeypatch):
    monkeypatch.setattr(spool, "HELD_BYTES", 0)
    workspace.import_data(
        write("a.csv", "account_id,name\na,Ann\n"),
        write("b.csv", "account_id,location\nb,Leeds\n"),
        write("c.csv", "account_id,handle\nc,cat\n"),
    )
    assert stored("accounts") == [("a", None, None), ("b", None, "Leeds"), ("c", "cat", None)]


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.csv", content)
    return packed.getvalue()


ROWS = b"follower_id,followee_id\n" + b"\n" * 3_000_000
TOO_MUCH = {
    "row is over": b'author_id,text\na,"' + b"open\n" * 300_000,
    "record is over": b'{"text": "' + b"x" * 1_500_000 + b'"}',
    "nested more than 200": b'{"a": ' + b"[" * 300 + b"]" * 300 + b"}",
    "200 levels deep": b'{"a":' * 100_000,
    "unpacks to over 300 times": gzip.compress(ROWS),
    "300 times its size": zipped(ROWS),
    "more than 4 archives deep": zipped(zipped(zipped(zipped(zipped(b"account_id\n1"))))),
}


@pytest.mark.parametrize("message", TOO_MUCH)
def test_a_file_past_a_limit_is_refused(workspace, write, monkeypatch, message):
    for limit in ("ROW_BYTES", "RECORD_CHARACTERS", "FREE_BYTES"):
        monkeypatch.setattr(limits, limit, 1 << 20)
    with pytest.raises(InputError, match=message):
        workspace.import_data(write("data.csv", TOO_MUCH[message]))


@pytest.mark.parametrize("names", [["a.csv"], ["xl/sharedStrings.xml", "xl/workbook.xml"]], ids=["zip", "xlsx"])
def test_an_archive_that_has_lost_bytes_in_its_middle_is_named(workspace, names):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in names:
            archive.writestr(name, "account_id\n" + "1\n" * 100)
    content = packed.getvalue()
    with pytest.raises(InputError, match=r"data cannot be read \(a part of it is missing\)"):
        workspace.import_data(Upload("data", content[:60] + content[100:]))


def test_brackets_in_text_are_no_nesting(workspace, jsonl):
    assert workspace.import_data(jsonl("a", {"author_id": "a", "text": "[" * 999})).loaded == 1
