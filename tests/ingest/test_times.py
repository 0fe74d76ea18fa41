"""Times in other languages, and with their zone in the cell or beside it."""

import duckdb
import pyarrow as pa
import pytest

from knownfor.ingest.staging.times import TimeReader


@pytest.fixture(scope="module")
def read():
    db = duckdb.connect()
    db.execute("SET TimeZone = 'UTC'")

    def read(*cells):
        times, _ = TimeReader(db, "a.csv", None).read(pa.chunked_array([cells]), pa.chunked_array([range(len(cells))]))
        return [time and f"{time:%Y-%m-%d %H:%M}" for time in times.to_pylist()]

    return read


def test_languages_and_spellings(read):
    written = [
        "23. März 2021 um 14:30 Uhr",
        "mardi 23 mars 2021 à 14h30",
        "mar., 23 de marzo de 2021, 2:30 p. m.",
        "23 de março de 2021 às 14:30",
        "23 mrt. 2021 14:30",
        "23 марта 2021 г., 14:30",
        "23 Mart 2021 Salı 14:30",
        "23 Maret 2021 21.30 WIB",
        "23. maaliskuuta 2021 klo 14.30",
        "23 Μαρτίου 2021 - 2:30 μ.μ.",
        "٢٣ مارس ٢٠٢١ ١٤:٣٠",
        "23 मार्च 2021 14:30",
        "23 มีนาคม 2564 14:30",
        "14:30 23 tháng 3, 2021",
        "2021年3月23日 午後2:30",
        "2021년 3월 23일 오후 2:30",
        "23.03.2021 um 14:30",
        "2:30 PM · Mar 23, 2021",
        "2021-03-23 16:30 +0200",
        "2021-03-23T09:30-05:00",
        "Tue Mar 23 2021 22:30:00 GMT+0800 (China Standard Time)",
        "23/03/2021 20:00 UTC+5:30",
        "2021-03-23 15:30:00 Europe/Oslo",
    ]
    assert dict(zip(written, read(*written), strict=True)) == dict.fromkeys(written, "2021-03-23 14:30")


def test_a_month_that_two_languages_disagree_on_follows_the_file_s_other_dates(read):
    assert read("5 listopada 2021") == [None]
    assert read("5 listopada 2021", "6 grudnia 2021")[0] == "2021-11-05 00:00"
    assert read("5 listopada 2021", "6 siječnja 2021")[0] == "2021-10-05 00:00"


def test_what_is_no_time_stays_unread(read):
    assert read("yesterday", "31 février 2021", "3 loaves 2021", "2021-03-23 15:30 Middle/Earth") == [None] * 4


def test_a_zone_s_column_outranks_an_abbreviation(workspace, write, stored):
    rows = [
        "2021-03-23 22:30:00 CST,+0800",
        "2021-03-23 20:00:00 IST,530",
        "2021-03-23 15:30:00 Romance Standard Time,+01:00",
        "2021-03-23T09:30:00,-5",
        "23/03/2021 3:30 PM,Europe/Oslo",
        "2021-03-23 14:30:00 UTC,+0200",
        "2021-03-23T14:30:00Z,+0200",
    ]
    lines = [f"ann,{number},{row}" for number, row in enumerate(rows)]
    workspace.import_data(write("a.csv", "\n".join(["username,text,created_at,timezone", *lines])))
    assert stored("times") == [("2021-03-23 14:30:00",)] * len(rows)


def test_a_profile_s_zone_does_not_move_a_time(workspace, write, stored):
    workspace.import_data(write("a.csv", "username,text,date,utc_offset\nann,Hi,2021-03-23 14:30,-18000\n"))
    assert stored("times") == [("2021-03-23 14:30:00",)]
