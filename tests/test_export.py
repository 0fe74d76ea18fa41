import io
import zipfile

import pandas as pd
import pytest

from knownfor.export.tables import WRITERS

FRAME = pd.DataFrame(
    {
        "account_id": ["1169246717864136705", "@nra", "=1+1", "@SUM(A1)"],
        "text": ["=cmd|' /C calc'!A0", "{=A1}", " +1", None],
        "score": [-1.5, 0, None, 2],
    }
)


def test_csv_disarms_formulas_and_leaves_plain_ids_and_numbers_alone():
    back = pd.read_csv(io.BytesIO(WRITERS[".csv"](FRAME)), dtype={"account_id": str})
    assert list(back.account_id) == ["1169246717864136705", "@nra", "'=1+1", "'@SUM(A1)"]
    assert list(back.text.fillna("")) == ["'=cmd|' /C calc'!A0", "{=A1}", "' +1", ""]
    assert back.score[0] == -1.5


@pytest.mark.parametrize(
    ("ending", "read"),
    [
        (".parquet", pd.read_parquet),
        (".xlsx", lambda file: pd.read_excel(file, engine="calamine", dtype={"account_id": "str"})),
    ],
)
def test_typed_formats_keep_every_value(ending, read):
    pd.testing.assert_frame_equal(read(io.BytesIO(WRITERS[ending](FRAME))), FRAME)


def test_a_workbook_holds_no_formula():
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(WRITERS[".xlsx"](FRAME))).read("xl/worksheets/sheet1.xml")
