import io

import networkx as nx
import pandas as pd
import pytest

from builders import listings, posts
from knownfor import Workspace
from knownfor.core.errors import InputError
from knownfor.output.export.named import EXPORTS
from knownfor.output.export.options import shown_options
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.workspace.runs import list_runs

ID_LESS = {"handle", "expert_handle", "similar_to", "writes_like", "miles_apart"}


def test_no_table_names_anyone_or_loses_a_figure(study, named_in):
    for run in list_runs(study.folder):
        for name in run.tables:
            plain, hidden = study.result(run.id, name), study.export(run.id, table=name, pseudonyms=True)
            assert not named_in(hidden.to_csv() + repr(hidden.attrs))
            assert set(plain) - set(hidden) <= ID_LESS
            assert len(hidden) == len(plain)
    for what in EXPORTS:
        assert not named_in(study.prepare_export(what, pseudonyms=True).content(".csv").decode())


def test_tables_and_networks_still_join(study):
    study.pseudonyms(True)
    plain, hidden = study.locality(), study.export(study.locality()).set_index("account_id")
    graph = nx.read_gexf(io.BytesIO(study.prepare_export("list-network").content(".gexf")))
    assert nx.get_node_attributes(graph, "entropy") == pytest.approx(hidden.entropy.to_dict())
    assert all(label == node for node, label in graph.nodes(data="label"))
    assert plain.set_index("account_id").entropy[study.identify(hidden.index[7])] == hidden.entropy.iloc[7]
    assert study.export(hidden.reset_index()).equals(hidden.reset_index())


def test_each_workspace_has_its_own_lasting_key(tmp_path):
    first, second = Workspace(tmp_path / "first"), Workspace(tmp_path / "second")
    for own in (first, second):
        own.import_data(listings(("a", "b")))
    before = set(first.export("accounts", pseudonyms=True).account_id)
    assert before.isdisjoint(second.export("accounts", pseudonyms=True).account_id)
    first.import_data(listings(("0", "b")))
    assert before < set(Workspace(first.folder).export("accounts", pseudonyms=True).account_id)


def test_unknown_columns_text_times_and_exact_points_stay_behind(study, tmp_path):
    accounts = study.accounts().assign(added_later=1, score="@ann", post_id="9", created_at=pd.Timestamp(2020, 1, 1))
    accounts.attrs = {"notes": ["Like @ann and u1007, near 30.3°N 97.7°W."], "secret": "ann"}
    study.export(accounts, tmp_path / "accounts.parquet", pseudonyms=True)
    back = pd.read_parquet(tmp_path / "accounts.parquet")
    assert list(back) == ["account_id", "latitude", "longitude", "placed_by", "place", "precision"]
    assert set((back[["latitude", "longitude"]].dropna() % 1).stack()) == {0.5}
    assert list(back.attrs) == ["notes"]
    assert back.attrs["notes"][0] == "Like [withheld] and [withheld], near a point."


def test_a_topic_that_names_an_account_is_replaced(workspace):
    topics = ["food", "Ann_B", "fans of ann_b", "Ann Brown", "https://example.org/x", "@carl", "2024"]
    profile = pd.DataFrame({"account_id": ["2024"], "handle": ["ann_b"], "name": ["Ann Brown"]})
    workspace.import_data(listings(*(("a", "2024", topic) for topic in topics)), profile)
    shown = workspace.export(workspace.topics(), pseudonyms=True)
    assert set(shown.topic[~shown.topic.str.startswith("w-")]) == {"food", "2024"}
    assert shown.topic.nunique() == len(topics)
    assert "wordings" not in shown


def test_neither_rows_nor_tied_ranks_follow_the_ids(study):
    ids = study.accounts().account_id
    assert study.export("accounts", pseudonyms=True).account_id.is_monotonic_increasing
    tied = pd.DataFrame({"account_id": ids[0], "rank": range(1, 31), "expert_id": ids[:30], "score": [2] + [1] * 29})
    hidden = study.export(tied, pseudonyms=True)
    assert (list(hidden["rank"]), list(hidden.score)) == (list(tied["rank"]), list(tied.score))
    assert hidden.expert_id[1:].is_monotonic_increasing
    assert study.export(study.locality(), pseudonyms=True).curators.is_monotonic_decreasing


def test_fine_cells_are_refused(study):
    with pytest.raises(InputError, match="1° or more"):
        study.export("cells", grid=0.1, pseudonyms=True)


def test_the_switch_reaches_every_command_and_a_flag_overrules_it(study, command, named_in, tmp_path):
    def output(*words):
        status, out, remarks = command(*words, "-w", study.folder)
        assert status == 0
        return out + remarks

    assert named_in(output("locality"))
    assert not named_in(output("export", "accounts", "--pseudonyms"))
    assert output("pseudonyms", "on").startswith("on")
    posts = ("biaswatch", "--pro", "CarFreeCentre", "--anti", "LetUsDrive", "--show", "posts")
    for words in (["locality"], ["runs"], ["lists"], ["search", "a"], ["account", "u1007"], posts):
        assert not named_in(output(*words) + output(*words, "--out", tmp_path / "a.csv"))
        assert not named_in((tmp_path / "a.csv").read_text(encoding="utf-8"))
    assert "popularity" in output("models")
    assert named_in(output("export", "accounts", "--no-pseudonyms"))


@pytest.fixture(scope="module")
def fans(tmp_path_factory):
    """Lists that are named after people, and accounts that are named after subjects."""
    people = [
        ("501", "Mira_Kovalik", "🐟mira kovalik"),
        ("502", "aw84", "Anna Winter"),
        ("503", "FoodNetwork", "Comida y Food"),
        ("504", "yt", "山田太郎"),
        ("505", "oscarlindqvist.bsky.social", "Östen Baker #vivaleon"),
    ]
    named = [("501", "Mira Kovalik fans"), ("501", "MiraKovalik"), ("502", "Anna Winter fans"), ("503", "food")]
    rows = [(f"c{at}", *pair) for at in range(6) for pair in [*named, ("600", "comida")]]
    workspace = Workspace(tmp_path_factory.mktemp("fans"))
    workspace.import_data(
        pd.DataFrame(people, columns=["account_id", "handle", "name"]),
        pd.DataFrame(rows, columns=["curator_id", "member_id", "list_name"]),
        posts(*((f"c{at}", "#MiraKovalik" if at % 2 else "#NoKovalik") for at in range(6))),
    )
    return workspace


def test_no_spelling_or_part_of_a_name_leaves_and_ordinary_words_stay(fans):
    spellings = """kovalik Kovalík mira mirakovalik mira_kovalik KovalikMira teamkovalik teamkovalikfans kovalik2020
        kovaliks winter annawinter voteannawinter osten baker oscarlindqvist 山田 山田太郎ファン"""
    names = spellings.split()
    words = ["food", "fans", "network", "comida", "admiral", "bakery", "vivaleon", "social", "東京"]
    shown = fans.export(pd.DataFrame({"hashtag": names + words}), pseudonyms=True).hashtag
    assert list(shown[~shown.str.startswith("w-")]) == words


def test_widely_used_words_stay_and_a_person_s_name_never_does(workspace):
    profiles = {
        "NRA": "National Rifle Association",
        "EndGunViolence": None,
        "TexasTribune": "Texas Tribune",
        "vac_si": "Vacunas Sí",
        "SenateGOP": None,
        "mk": "Mira Kovalik",
        "RepJordan": None,
        "LoriKennedy": None,
        "MarkBaker": None,
        "QuietOtter": "Oscar Lindqvist",
        "AOX": "Ada Oxenham",
        "LoudHeron": None,
        "CleanRivers": None,
    }
    public = ["NRA", "EndGunViolence", "Texas", "vacunas", "Senate"]
    personal = ["MiraKovalik", "Kovalik", "Jordan", "Lori", "Kennedy", "MarkBaker", "QuietOtter", "AOX", "LoudHeron"]
    hashtags = " ".join(f"#{hashtag}" for hashtag in public + personal)
    texts = [f"{hashtags} @LoudHeron", "En Madrid las vacunas llegan, dice Kovalik", "i love kovalik"]
    workspace.import_data(
        pd.DataFrame({"account_id": range(len(profiles)), "handle": list(profiles), "name": list(profiles.values())}),
        posts(("a0", "#CleanRivers"), *((f"a{at}", text) for at in range(12) for text in texts)),
    )
    asked = pd.DataFrame({"hashtag": [*public, *personal, "CleanRivers"]}).map(str.lower)
    shown = workspace.export(asked, pseudonyms=True).hashtag
    assert list(shown[~shown.str.startswith("w-")]) == [hashtag.lower() for hashtag in public]


def test_a_name_leaves_neither_in_a_phrase_nor_in_a_note(fans):
    frame = pd.DataFrame({"topic": ["winter fans", "food fans"]})
    frame.attrs["notes"] = ["Few use #team-kovalik."]
    shown = fans.export(frame, pseudonyms=True)
    assert list(shown.topic.str.startswith("w-")) == [True, False]
    assert "kovalik" not in shown.attrs["notes"][0]


def test_names_leave_neither_as_a_node_s_tag_nor_in_the_report(fans):
    fans.known_for(model="popularity", settings={"min_curators": 1, "min_accounts": 1})
    fans.biaswatch("MiraKovalik", "NoKovalik", model="uop")
    for pseudonyms in (False, True):
        network = fans.prepare_export("list-network", pseudonyms=pseudonyms).content(".gexf").decode()
        for content in (
            network,
            fans.report(pseudonyms=pseudonyms),
            fans.export(fans.topics(), pseudonyms=pseudonyms).to_csv(),
        ):
            assert ("kovalik" in content.lower()) != pseudonyms


def test_options_are_shown_by_what_they_hold(fans):
    request = fans.tasks()["recommend"].request(topic="kovalik", newcomer=True, near="30.2, -97.7", like="aw84")
    assert shown_options(request, None)["like"] == "aw84"
    shown = shown_options(request, Pseudonyms(fans.folder))
    assert (shown["k"], shown["near"], shown["like"]) == ("20", "a chosen place", "1 account")
    assert shown["topic"].startswith("w-")
    undeclared = request.model_copy(update={"task": "compare", "options": {"added_later": "aw84"}})
    assert shown_options(undeclared, Pseudonyms(fans.folder)) == {}
