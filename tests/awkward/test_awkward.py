"""Every page and command gives a result or says what it needs, however little or lopsided the data."""

import re

import pytest
from typer.main import get_command

from commands import OTHERS, PRINTING, table_commands
from knownfor.cli.app import app as command_line
from odd_worlds import AWKWARD, world
from visiting import every_view, pictures

ANALYSES = {"locality", "recommend", "known-for", "geo-topic", "biaswatch", "report"}
POSSIBLE = {
    "empty": set(),
    "one listing": set(),
    "bare posts": {"biaswatch", "report"},
    "posts only": {"biaswatch", "report"},
    "lists only": {"recommend", "known-for", "report"},
    "nobody located": ANALYSES - {"locality", "geo-topic"},
    "one topic": ANALYSES - {"biaswatch"},
    "one huge list": {"locality", "known-for", "report"},
    "date line": ANALYSES,
    "arabic and japanese": ANALYSES - {"geo-topic"},  # Every likely pair is listed already.
}
SEEDS = {"bare posts": ("yes", "no"), "date line": ("yes", "no"), "arabic and japanese": ("نعم_للدستور", "原発反対")}
FORMS = {"data", "runs: Files", "runs: Privacy", "compare: The papers' studies", "compare: Sweep a setting"}
NOT_A_VALUE = re.compile(r"\b(?:nan|NaN|NaT|inf|None(?! of| is))\b|<NA>")


def test_no_command_is_left_out():
    assert {words[0] for words in table_commands("a", "b", "c") + PRINTING} | OTHERS | {"report"} == set(
        get_command(command_line).commands
    )


@pytest.mark.parametrize("case", AWKWARD)
def test_commands(command, awkward, tmp_path, case):
    workspace, done = awkward(case), set()
    data = workspace.dataset("posts")
    account = data.accounts.ids[data.posts.author[0] if len(data.posts) else 0] if len(data.accounts) else "a"
    tables = table_commands(account, *SEEDS.get(case, ("carfreecentre", "letusdrive")))
    for words in [*tables, *PRINTING, ["report", "--out", tmp_path / "report.html"]]:
        status, printed, said = command(*words, "-w", workspace.folder)
        assert not NOT_A_VALUE.search(printed + said), words
        if status:
            assert (status, printed) == (1, ""), words
            assert re.fullmatch(r"Error: .*(needs|Import|Run an|Check).*\.\n", said), words
        elif printed or words[0] == "report":
            done.add(words[0])
    assert done & ANALYSES == POSSIBLE[case]
    assert workspace.folder.exists() == (case != "empty")


@pytest.mark.parametrize("case", AWKWARD)
def test_pages(visit, awkward, monkeypatch, tmp_path, case):
    workspace = awkward(case)
    if case == "empty":  # The workspace that the server starts on gives way to the sample; a named one does not.
        monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path))
        (tmp_path / "workspaces" / "New").mkdir(parents=True)
        visit = lambda *page, start=visit, **selections: start(*page, data="New", **selections)  # noqa: E731
    for name, app in every_view(visit, workspace):
        assert not app.error, name
        assert pictures(app) or app.info or app.get("iframe") or app.metric or name in FORMS, name
        for text in (*app.markdown, *app.caption, *app.subheader, *app.metric, *app.info, *app.warning):
            assert not NOT_A_VALUE.search(text.value.replace("\\", "")), (name, text.value)


def test_one_huge_list_has_an_exact_atlas_and_one_topic_is_everyone_s_tag(awkward):
    experts = awkward("one huge list").locality().set_index("account_id")
    assert (len(experts), set(experts.curators), set(experts.entropy)) == (2000, {1}, {0})
    assert experts.spread_miles.dropna().to_dict() == {"m0": pytest.approx(1508, abs=2)}  # Austin to New York.
    assert experts.latitude.drop("m0").isna().all()
    assert set(awkward("one topic").known_for().tag) == {"food"}


def test_a_topic_called_everyone_is_not_taken_for_everyone(workspace):
    workspace.import_data(world("listings")["listings"].assign(topic="everyone"))
    assert list(workspace.compare("recommend", ["popularity"], by="topic").group) == ["everyone", "everyone (topic)"]


def test_reasons_name_reposts_and_mentions_when_those_stand_in(workspace):
    workspace.import_data(*world("accounts", "posts", "follows").values())
    workspace.stand_in(True)
    table = workspace.recommend()
    for reasons in (table.reason, workspace.export(table, pseudonyms=True).reason):
        assert reasons.str.contains("reposted or mentioned by").any()
        assert not reasons.str.contains(r"\blist|curator|members").any()
