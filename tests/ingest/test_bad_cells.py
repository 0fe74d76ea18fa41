"""One bad cell or stray quote costs its row or its place, and never the file."""

import pytest

from builders import query
from knownfor.core.errors import InputError
from knownfor.ingest.readers import delimited
from knownfor.ingest.sources import decoding


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ('b,"The sign says closed" so I left",2', 'The sign says closed" so I left'),
        ('b,"A "fresh" loaf, they said",2', 'A "fresh" loaf, they said'),
        ('b,"A 9" tin\nis enough, really, truly",2', 'A 9" tin\nis enough, really, truly'),
        ('b,"never closed,2', None),
    ],
)
def test_a_stray_quote(workspace, write, stored, row, text):
    content = f'author_id,text,post_id\na,First,1\n{row}\nc,Plain,3\nd,"Quoted, rightly",4\n'
    [file] = workspace.import_data(write("a.csv", content)).files
    assert [text for _, text, _ in stored("posts")] == list(filter(None, ["First", text, "Plain", "Quoted, rightly"]))
    assert [skip.lines for skip in file.skips] == ([] if text else [[3]])


def test_a_quote_that_is_never_closed_does_not_swallow_a_long_file(workspace, write, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 5000)
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 100)
    monkeypatch.setattr(delimited.limits, "ROW_BYTES", 30_000)
    rows = "".join(f"a{number},Plain\n" for number in range(5000))
    [file] = workspace.import_data(write("a.csv", f'author_id,text\nb,"open\n{rows}')).files
    assert (file.loaded, file.skips[0].lines) == (5000, [2])


def test_a_bad_coordinate_costs_its_place(workspace, write):
    rows = ["a,53.8,-1.5", "b,unknown,unknown", "c,999,999", "d,-97.7,30.3", "e,59.9,10.7", "f,45.8,4.8"]
    receipt = workspace.import_data(write("a.csv", "\n".join(["account_id,lat,lon", *rows])))
    assert (receipt.loaded, workspace.info()["located_accounts"]) == (6, 3)
    assert any("No location on lines 3, 4, 5" in remark for remark in receipt.remarks())


def test_degrees_below_zero_in_other_spellings_and_a_row_of_totals(workspace, write):
    path = write("a.csv", "account_id,lat,lon\na,(23.5),46.6-\nb,23.5° S,46.6 W\nc,53.8 N,1.5E\nTotal,6.8,-91.7\n")
    [file] = workspace.import_data(path).files
    points = query(workspace, "SELECT latitude, longitude FROM accounts ORDER BY account_id")
    assert (points, file.skips[0].lines) == ([(-23.5, -46.6), (-23.5, -46.6), (53.8, 1.5)], [5])


def test_swapped_columns_are_still_refused(workspace, write):
    rows = ["a,-71.1,42.4", "b,-97.7,30.3", "c,-74.0,40.7", "d,-122.3,47.6", "e,-80.2,25.8"]
    with pytest.raises(InputError, match=r"line 3: .*swapped"):
        workspace.import_data(write("a.csv", "\n".join(["account_id,lat,lon", *rows])))
