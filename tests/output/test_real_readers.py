"""Exports, read by the programs that analysts open them with. These tests need GDAL and LibreOffice."""

import csv
import subprocess
import xml.etree.ElementTree as ET

import pandas as pd
import pytest

from builders import listings, places
from knownfor import Workspace

pytestmark = pytest.mark.readers

LONG = "1169246717864136705"
TEXTS = ["Zażółć 東京 مصر 🐟", 'a "quoted", two-line\ntext', "=1+1", '=HYPERLINK("x")', "+1+1", "@SUM(1)"]
TABLE = pd.DataFrame({"account_id": LONG, "text": TEXTS, "score": [-1.5, 0.25, None, 3, 4, 5]})
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
SHEET = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def output_of(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True)
    return done.stdout, done.stderr


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    study = Workspace(tmp_path_factory.mktemp("town"))
    study.import_data(
        listings(*((curator, LONG, "food") for curator in ("fiji", "pole", "nowhere"))),
        places(fiji=(-16.8, 179.9), pole=(89.9, -179.9), **{LONG: (30.2, -97.7)}),
        pd.DataFrame({"account_id": [LONG], "description": [TEXTS[0] + "\u2028" + TEXTS[1]]}),
    )
    return study


def features(path, columns):
    """The rows that GDAL selects from the file, which it must read without a warning."""
    query = f"SELECT {columns} FROM {path.stem}"
    rows, warnings = output_of("ogr2ogr", "-f", "CSV", "/vsistdout/", path, "-dialect", "sqlite", "-sql", query)
    assert warnings == ""
    return list(csv.DictReader(line + "\n" for line in rows.split("\n")))


def test_gdal_reads_points_with_their_ids_and_text(town, tmp_path):
    path = tmp_path / "accounts.geojson"
    town.export("accounts", path)
    summary, _ = output_of("ogrinfo", "-so", "-al", path)
    for fact in ("Geometry: Point", "Feature Count: 4", "WGS 84", "account_id: String", "latitude: Real"):
        assert fact in summary
    rows = features(path, "account_id, description, ST_X(geometry) AS x, ST_Y(geometry) AS y")
    by_id = {row.pop("account_id"): row for row in rows}
    assert by_id[LONG] == {"description": town.accounts().description[0], "x": "-97.7", "y": "30.2"}
    assert by_id["nowhere"]["x"] == ""


@pytest.mark.parametrize("grid", [1, 7])
def test_gdal_finds_valid_cells_at_the_date_line_and_the_pole(town, tmp_path, grid):
    path = tmp_path / "cells.geojson"
    town.export("cells", path, grid=grid)
    holds_centre = "ST_Intersects(geometry, MakePoint(longitude, latitude, 4326)) AS centred"
    rows = features(path, f"ST_IsValid(geometry) AS valid, ST_Area(geometry) AS area, {holds_centre}")
    assert [(row["valid"], row["centred"]) for row in rows] == [("1", "1")] * 3
    assert max(float(row["area"]) for row in rows) == grid**2


@pytest.fixture(scope="module")
def sheets(town, tmp_path_factory):
    """Each format's rows of cells, as LibreOffice opens them."""
    folder = tmp_path_factory.mktemp("sheets")
    files = {ending: folder / f"from_{ending}.{ending}" for ending in ("xlsx", "csv")}
    convert = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--convert-to", "fods"]
    # Without its dialogue, LibreOffice must be told of commas (44), quotation marks (34) and UTF-8 (76).
    options = {"xlsx": [], "csv": ["--infilter=CSV:44,34,76"]}
    for ending, path in files.items():
        town.export(TABLE, path)
        output_of(*convert, *options[ending], "--outdir", folder, path)
    rows = {ending: ET.parse(path.with_suffix(".fods")).iter(f"{SHEET}table-row") for ending, path in files.items()}
    return {ending: [list(row) for row in own][: len(TABLE) + 1] for ending, own in rows.items()}


def text_of(cell):
    return "\n".join("".join(paragraph.itertext()) for paragraph in cell)


@pytest.mark.parametrize("ending", ["xlsx", "csv"])
def test_libreoffice_shows_text_as_text_and_numbers_as_numbers(sheets, ending):
    header, *rows = sheets[ending]
    assert [text_of(cell) for cell in header[:3]] == list(TABLE)
    assert [text_of(row[1]).removeprefix("'") for row in rows] == TEXTS
    assert [row[2].get(f"{OFFICE}value") for row in rows[:3]] == ["-1.5", "0.25", None]
    assert not [cell for row in rows for cell in row if cell.get(f"{SHEET}formula")]


def test_libreoffice_keeps_every_digit_of_an_id_in_a_workbook(sheets):
    cell = sheets["xlsx"][1][0]
    assert (cell.get(f"{OFFICE}value-type"), text_of(cell)) == ("string", LONG)
