"""A file gives the same rows however it was saved."""

import gzip
import io
import zipfile
from datetime import datetime

import pandas as pd
import pytest

from builders import query
from knownfor.core.errors import InputError
from knownfor.ingest.readers import delimited
from knownfor.ingest.sources import decoding
from knownfor.output.export.tables import WRITERS

CLEAN = 'account_id,name,latitude,longitude\n1169246717864136705,"Zoë, “Z”",48.1,11.6\n007,São Paulo café,-23.5,-46.6\n'
ROWS = [("007", "São Paulo café", -23.5, -46.6), ("1169246717864136705", "Zoë, “Z”", 48.1, 11.6)]
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"account_id": str})


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name.replace("_", "."), member)
    return content.getvalue()


SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "tabs": FRAME.to_csv(sep="\t", index=False).encode(),
    "semicolons and decimal commas": FRAME.to_csv(sep=";", decimal=",", index=False).encode(),
    "padded title": ("Accounts, 2024,,\n,,,\n" + CLEAN).encode(),
    "typed header": CLEAN.replace("account_id,name,latitude,longitude", " Account ID,NAME, Lat ,Lng").encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n").encode(),
    "spaces after commas": CLEAN.replace(',"', ', "').encode(),
    "joined files": (CLEAN + CLEAN).encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(accounts_csv=CLEAN, README_txt="About these files"),
    "parquet": WRITERS[".parquet"](FRAME),
    "xlsx": WRITERS[".xlsx"](FRAME),
    "json lines": FRAME.to_json(orient="records", lines=True).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_rows(workspace, write, form):
    workspace.import_data(write("data", SAVED[form]))
    assert query(workspace, "SELECT account_id, name, latitude, longitude FROM accounts ORDER BY 1") == ROWS


@pytest.mark.parametrize(
    "written",
    [
        "2020-04-23T14:30:00Z",
        "2020-04-23 16:30:00+02:00",
        "2020-04-23 14:30",
        "2020-04-23 14:30:00 UTC",
        "2020/04/23 14:30",
        "23/04/2020 14:30",
        "23.04.2020 14:30:00",
        "4/23/20 2:30 PM",
        "April 23, 2020 2:30 PM",
        "23rd Apr 2020 14:30",
        "Thu Apr 23 14:30:00 +0000 2020",
        "Thu, 23 Apr 2020 14:30:00 GMT",
        "1587652200",
        "1587652200000",
        "43944.6041666667",
    ],
)
def test_date_spellings(workspace, write, written):
    workspace.import_data(write("posts.csv", f'author_id,text,created_at\na,hi,"{written}"\n'))
    assert query(workspace, "SELECT created_at FROM posts") == [(datetime(2020, 4, 23, 14, 30),)]


def test_a_date_that_reads_both_ways_is_not_guessed(workspace, write):
    path = write("posts.csv", "author_id,text,created_at\na,hi,03/04/2020\n")
    with pytest.raises(InputError, match=r"(?s)line 2: 03/04/2020 could start with the day or the month.*--dates"):
        workspace.import_data(path)
    workspace.import_data(path, dates="month-first")
    assert query(workspace, "SELECT created_at FROM posts") == [(datetime(2020, 3, 4),)]


def test_one_clear_date_settles_the_order_of_the_rest(workspace, write):
    workspace.import_data(write("posts.csv", "author_id,text,created_at\na,x,03/04/2020\na,y,25/04/2020\n"))
    assert query(workspace, "SELECT min(created_at) FROM posts") == [(datetime(2020, 4, 3),)]


@pytest.mark.parametrize("block", [7, 40, 1 << 20])
def test_line_numbers_count_breaks_inside_quotes_wherever_a_block_ends(workspace, write, monkeypatch, block):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", block)
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 40)
    rows = "".join(f'a{n},"one\n""two""\nthree"\nb{n},plain\n' for n in range(30))
    [file] = workspace.import_data(write("posts.csv", f"Title\n\nauthor_id,text\n{rows},nobody\n")).files
    assert (file.read, file.loaded, file.skips[0].lines) == (61, 60, [124])
    assert query(workspace, "SELECT DISTINCT text FROM posts ORDER BY 1") == [('one\n"two"\nthree',), ("plain",)]


def test_whole_number_floats_are_ids_unless_they_lost_digits(workspace):
    [file] = workspace.import_data(
        pd.DataFrame({"follower_id": [12.0, 1.1692467178641367e18], "followee_id": [1, 2]})
    ).files
    assert list(workspace.accounts().account_id) == ["1", "12"]
    assert "rounded by a spreadsheet" in file.skips[0].reason


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ruë Nöbé-Suçténä", "utf-8"),
        ("Vufo 👩‍🎨 ✅", "utf-8"),
        ("肛巢道胺", "utf-8"),
        ("señor niño", "cp1252"),
        ("it’s £5", "cp1252"),
        ("Zoë", "cp1252"),
    ],
)
def test_a_few_letters_after_many_plain_rows_survive(workspace, write, name, encoding):
    rows = "".join(f"{number},plain\n" for number in range(30_000))
    workspace.import_data(write("a.csv", f'account_id,name\n{rows}z,"{name}"\n', encoding))
    assert workspace.accounts().name.iloc[-1] == name


@pytest.mark.parametrize(("name", "encoding"), [("Привет мир как дела", "cp1251"), ("東京都に住んでいます", "cp932")])
def test_other_scripts_in_windows_encodings(workspace, write, name, encoding):
    workspace.import_data(write("a.csv", f"account_id,name\n1,{name}\n", encoding))
    assert list(workspace.accounts().name) == [name]


def test_ids_lose_a_decimal_point_only_if_the_whole_column_has_one(workspace, write):
    workspace.import_data(write("f.csv", "follower_id,followee_id\n1.0,7.0\n2.0,7\n"))
    assert list(workspace.accounts().account_id) == ["1", "2", "7", "7.0"]


def test_an_encoding_can_be_given(workspace, write):
    workspace.import_data(write("a.csv", "account_id,location\n1,Łódź\n", "cp1250"), encoding="cp1250")
    assert list(workspace.accounts().location) == ["Łódź"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('author_id,text\na,"two\nlines \\"so\\""\nb,plain\n', ['two\nlines "so"', "plain"]),
        ('author_id\ttext\na\t"Hi" he said\nb\t"open\nc\tplain\n', ['"Hi" he said', '"open', "plain"]),
        ("```csv\nauthor_id,text\na,plain\n```\n", ["plain"]),
    ],
)
def test_other_ways_of_quoting(workspace, write, stored, content, texts):
    assert not workspace.import_data(write("posts.txt", content)).files[0].skips
    assert [text for _, text, _ in stored("posts")] == texts


def test_json_lines_survive_a_stray_line_and_a_cut_letter_but_not_another_encoding(workspace, write, stored):
    line = '{"author_id": "a", "text": "café"}\n'
    cut = line.encode()[:-4]
    [file] = workspace.import_data(write("a.jsonl", b"timeout\n" + line.encode() + cut + b"\n" + cut)).files
    assert (stored("posts"), file.skips[0].lines) == ([("a", "café", None)], [1, 3, 4])
    with pytest.raises(InputError, match="give its encoding"):
        workspace.import_data(write("b.jsonl", line, "cp1252"))
