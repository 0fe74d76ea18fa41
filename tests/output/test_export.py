import io
import json
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from builders import listings, places, posts
from knownfor import Workspace
from knownfor.core.errors import InputError
from knownfor.output.export.content import Export
from knownfor.output.export.tables import WRITERS

LONG = "1169246717864136705"
FRAME = pd.DataFrame(
    {
        "account_id": [LONG, "@nra", "=1+1", "@SUM(A1)"],
        "text": ["=cmd|' /C calc'!A0", "{=A1}", " +1", None],
        "score": [-1.5, 0, None, 2],
    }
)


def test_csv_disarms_formulas_and_leaves_plain_ids_and_numbers_alone():
    back = pd.read_csv(io.BytesIO(WRITERS[".csv"](FRAME)), dtype={"account_id": str})
    assert list(back.account_id) == [LONG, "@nra", "'=1+1", "'@SUM(A1)"]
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


def test_mixed_columns_and_headers_are_disarmed_too():
    frame = pd.DataFrame({"=a,b": pd.Series(["=1+1", 2], dtype=object)})
    back = pd.read_csv(io.BytesIO(WRITERS[".csv"](frame)))
    assert back.to_dict("list") == {"'=a,b": ["'=1+1", "2"]}


def test_a_workbook_keeps_long_integers_times_and_gaps():
    frame = pd.DataFrame(
        {
            "post_id": [1169246717864136705, 7],
            "at": pd.to_datetime(["2020-04-03 14:30", None]),
            "low": [-np.inf, 0.5],
            "given": [True, False],
        },
        index=[9, 4],
    )
    back = pd.read_excel(io.BytesIO(WRITERS[".xlsx"](frame)), engine="calamine", dtype=object)
    assert back.fillna("").to_numpy().tolist() == [
        [LONG, pd.Timestamp("2020-04-03 14:30"), "", True],
        ["7", "", 0.5, False],
    ]


@pytest.fixture
def town(workspace):
    awkward = '<a href="x">&\n'
    workspace.import_data(
        listings(("a", LONG, "food"), ("a", LONG, "drink"), ("b", LONG, "food"), ("b", awkward + "z", "news")),
        places(a=(30.2, -97.7), b=(40.7, -74.1), **{LONG: (30.2, -97.7)}),
        pd.DataFrame({"account_id": ["a"], "handle": ["ann\x01"]}),
    )
    return workspace


def test_geojson_has_longitude_first_and_closed_anticlockwise_cells(town, tmp_path):
    town.export("experts", tmp_path / "experts.geojson")
    town.export("cells", tmp_path / "cells.geojson", grid=2, topic="food")
    expert = json.loads((tmp_path / "experts.geojson").read_bytes())["features"][0]
    assert expert["geometry"] == {"type": "Point", "coordinates": [-97.7, 30.2]}
    assert expert["properties"]["account_id"] == LONG
    assert expert["properties"]["entropy"] == pytest.approx(np.log(2))
    austin, new_york = json.loads((tmp_path / "cells.geojson").read_bytes())["features"]
    assert austin["geometry"]["coordinates"] == [[[-98, 30], [-96, 30], [-96, 32], [-98, 32], [-98, 30]]]
    assert (austin["properties"]["experts"], new_york["properties"]["entropy"]) == (1, None)


def test_an_unplaced_account_has_no_geometry(town):
    features = json.loads(town.prepare_export("accounts").content(".geojson"))["features"]
    assert sum(feature["geometry"] is None for feature in features) == 1


def test_networkx_reads_the_list_network(town, tmp_path):
    town.export("list-network", tmp_path / "lists.gexf")
    graph = nx.read_gexf(tmp_path / "lists.gexf")
    assert set(graph.edges(data="weight")) == {("a", LONG, 2), ("b", LONG, 1), ("b", '<a href="x">&\nz', 1)}
    assert (graph.nodes[LONG]["curators"], graph.nodes[LONG]["entropy"]) == (2, pytest.approx(np.log(2)))
    assert graph.nodes["a"]["label"] == "ann\\x01"
    assert "entropy" not in graph.nodes["a"]


def test_networkx_reads_the_repost_network_with_each_author_s_score(workspace, tmp_path):
    reposts = [("c", "#yes", None, "a"), ("c", "#yes again", None, "a"), ("d", "#no", None, "b"), ("d", "", None, "e")]
    workspace.import_data(posts(("a", "#yes", None, None), ("b", "#no", None, None), *reposts))
    scores = workspace.biaswatch("yes", "no").set_index("account_id").score
    workspace.export("repost-network", tmp_path / "reposts.gexf")
    graph = nx.read_gexf(tmp_path / "reposts.gexf")
    assert set(graph.edges(data="weight")) == {("c", "a", 2), ("d", "b", 1), ("d", "e", 1)}
    assert nx.get_node_attributes(graph, "score") == pytest.approx(scores.to_dict())
    assert (graph.nodes["c"]["side"], graph.nodes["a"]["reposted_by"]) == ("pro", 1)


@pytest.mark.parametrize(
    ("what", "name", "options", "message"),
    [
        ("accounts", "a.gexf", {}, "holds a network"),
        ("list-network", "a.geojson", {}, "latitude and longitude"),
        ("expert", "a.csv", {}, "Did you mean experts"),
        ("accounts", "a.csv", {"topic": "food"}, "no effect"),
        ("cells", "a.kml", {}, ".geojson"),
    ],
)
def test_a_mistaken_export_is_explained_and_writes_nothing(town, tmp_path, what, name, options, message):
    with pytest.raises(InputError, match=message):
        town.export(what, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_the_command_says_when_excel_would_round_ids(town, command, tmp_path):
    status, _, remarks = command("export", "experts", "-w", town.folder, "--out", tmp_path / "a.csv")
    assert (status, "write .xlsx" in remarks) == (0, True)


def test_a_csv_file_is_the_same_in_parts_and_leaves_its_table_alone(monkeypatch, tmp_path):
    frame = pd.DataFrame({"text": ["=1+1", None, "a,b"], "score": [1.0, None, 0.5]})
    before, whole = frame.copy(), WRITERS[".csv"](frame)
    monkeypatch.setattr("knownfor.output.export.tables._ROWS_A_PART", 1)
    Export(frame).write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == whole == b'\xef\xbb\xbftext,score\n"\'=1+1",1\n,\n"a,b",0.5\n'
    pd.testing.assert_frame_equal(frame, before)


def test_a_csv_file_with_its_byte_order_mark_can_be_imported_again(town, tmp_path):
    town.import_data(pd.DataFrame({"account_id": ["b"], "handle": ["żółć"]}))
    town.export("accounts", tmp_path / "accounts.csv")
    other = Workspace(tmp_path / "other")
    other.import_data(tmp_path / "accounts.csv")
    columns = ["account_id", "handle", "latitude"]
    pd.testing.assert_frame_equal(other.accounts()[columns], town.accounts()[columns])
