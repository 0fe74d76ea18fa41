"""Users' text stays text, with markup in every field and in the names of the files and the workspace."""

import io
import json
import re
import zipfile

import networkx as nx
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from commands import table_commands
from knownfor import Workspace
from knownfor_dashboard.ui.escaping import literal
from odd_worlds import MARKUP, marked_up
from report_page import Page
from visiting import every_view, maps

NAME = '=1+1 ![x](x.invalid) <img src=b> **b b** `c` \'; -- "q" %{y} [a] {b} *'
ACTIVE = re.compile(r"!\[x\]|(?<!\\)<img|\*\*b b|`c`|\$d\$|:red\[|:smile:|www\.x|http://| -- ")
PLAIN = {"text", "code", "dataframe", "iframe", "plotly_chart", "bidi_component", "html"}
"""Elements that read no Markdown. Charts and maps have rules of their own."""
SEEDS = "_carfreecentre", "_letusdrive"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    for name, table in marked_up().items():
        table.to_csv(folder / f"{NAME}{name}.csv", index=False)
    workspace = Workspace(folder / NAME)
    workspace.import_data(*folder.glob("*.csv"))
    workspace.rename_topics(MARKUP + "2", MARKUP + "new")
    workspace.correct_place(MARKUP, "Austin, TX")
    return workspace


@pytest.fixture(scope="module")
def author(workspace):
    return workspace.biaswatch(*SEEDS).nlargest(1, "posts").account_id.iloc[0]


def read_as_markdown(node):
    """What Streamlit's own messages for these elements and containers have in fields that take Markdown."""
    if node.type not in PLAIN and node.proto is not None:
        own = [node.proto, *(value for _, value in node.proto.ListFields() if hasattr(value, "ListFields"))]
        yield from (str(getattr(one, field, "")) for one in own for field in ("body", "label", "help", "title", "text"))
        yield from map(str, node.proto.options) if node.type in ("radio", "button_group") else ()
    for child in getattr(node, "children", {}).values():
        yield from read_as_markdown(child)


def test_pages_charts_and_maps(visit, workspace):
    shown = set()
    for name, app in every_view(visit, workspace):
        assert not app.error, name
        for text in read_as_markdown(app.main):
            assert not ACTIVE.search(text), (name, text)
            shown |= {name.partition(":")[0]} if r"\<img" in text else set()
        for chart in app.get("plotly_chart"):
            figure = json.loads(chart.proto.spec)
            drawn = json.dumps([figure["layout"], *(trace | {"customdata": None} for trace in figure["data"])])
            assert not re.search(r"<img|\$d\$|%\{y\} \{tip", drawn), name
        for drawn in maps(app):
            assert not [element for element in drawn.root.iter() if element.tag.endswith(("img", "script"))], name
    assert shown >= {"overview", "data", "atlas", "account", "recommend", "biaswatch", "profiles"}


def test_literal_text_reads_as_it_was_given():
    assert re.sub(r"\\(.)", r"\1", literal(MARKUP)).replace("\u2060", "") == MARKUP


def test_no_command_s_spreadsheet_holds_a_formula(command, workspace, author, tmp_path):
    holding = set()
    for words in [
        *table_commands(author, *SEEDS),
        ["biaswatch", "--pro", SEEDS[0], "--anti", SEEDS[1], "--show", "posts"],
    ]:
        status, _, said = command(*words, "-w", workspace.folder, "--out", tmp_path / f"{NAME}.csv")
        if status:
            assert "needs" in said, words
            continue
        cells = pd.read_csv(tmp_path / f"{NAME}.csv", dtype="str", header=None).stack().dropna()
        assert not cells.str.match(r"\s*[=@+]").any(), words
        holding |= {words[0]} if cells.str.contains(MARKUP, regex=False).any() else set()
    assert holding >= {"locality", "recommend", "known-for", "geo-topic", "biaswatch", "topics", "places", "lists"}


def test_exports_give_the_text_back_whole(workspace):
    given, prepared = marked_up()["accounts"], workspace.prepare_export("accounts")
    sheet = prepared.content(".xlsx")
    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(sheet)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    for table in (
        pd.DataFrame(rows, columns=header).replace("", None),
        pd.read_parquet(io.BytesIO(prepared.content(".parquet"))),
        pd.DataFrame(feature["properties"] for feature in json.loads(prepared.content(".geojson"))["features"]),
    ):
        assert set(table.account_id) == set(given.account_id)
        assert set(table.handle.dropna()) == set(given.handle.dropna())
    assert not re.search(b"<f>|<hyperlink", zipfile.ZipFile(io.BytesIO(sheet)).read("xl/worksheets/sheet1.xml"))
    for network in ("list-network", "repost-network"):
        assert (
            set()
            < set(nx.read_gexf(io.BytesIO(workspace.prepare_export(network).content(".gexf"))))
            < set(given.account_id)
        )


def test_the_report(workspace, author):
    topic = MARKUP + "0"
    runs = [
        workspace.find_experts(topic, like=[author], save=True),
        workspace.recommend(topic=topic, model="popularity"),
        workspace.known_for(),
        workspace.geo_topic(),
        workspace.biaswatch(*SEEDS),
        workspace.compare("recommend", ["ials", "popularity"], by="topic"),
    ]
    results = ["atlas", *(run.attrs["run"] for run in runs)]
    page = Page(workspace.report(results=results, title=MARKUP, topic=topic))
    assert (page.addresses, page.tags.count("section")) == ([], len(results))
    assert "img" not in page.tags
    assert f"on {topic}" in page.text
    assert "invalid" not in workspace.report(results=results, topic=topic, pseudonyms=True)


def test_commands_that_change_the_data_take_it_as_text(command, tmp_path):
    tables, workspace = marked_up(), Workspace(tmp_path / NAME)
    tables.pop("follows").to_csv(file := tmp_path / f"{NAME}.csv", index=False)
    workspace.import_data(*tables.values())
    before, account = workspace.info(), tables["posts"].author_id[0]
    run = workspace.recommend(model="popularity", topic=MARKUP + "0").attrs["run"]
    for words in (
        ["preview", file],
        ["import", file],
        ["undo"],
        ["correct", "topic", MARKUP + "1", "--to", NAME],
        ["correct", "place", account, "--account", "--to", "Tokyo"],
        ["rerun", run],
        ["erase", account, "--yes"],
        ["delete", run],
    ):
        assert command(*words, "-w", workspace.folder)[0] == 0, words
    assert NAME in set(workspace.topics().topic)
    assert set(workspace.accounts().account_id) == set(tables["accounts"].account_id) - {account}
    assert 0 < workspace.info()["posts"] < before["posts"]
    assert {path.name for path in tmp_path.iterdir()} == {NAME, file.name}
