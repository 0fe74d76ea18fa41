"""What every known-for model must do, and the rules for tags."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from builders import dataset, follows, listings, places, posts
from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.progress import silent
from knownfor.features.account_words import AccountWords
from knownfor.tasks.known_for import answer, holdout
from knownfor.tasks.known_for.tags import TagRules, Tags
from knownfor.tasks.known_for.task import TASK as KNOWN_FOR

every_model = pytest.mark.parametrize("model", KNOWN_FOR.models)


def planted(signal):
    """Four circles with a tag each. One account in five is on no list, and `signal` alone gives its circle away."""
    rng, names = np.random.default_rng(0), [(f"a{circle}-{n}", circle) for circle in range(4) for n in range(30)]
    frames = [listings(*((f"c{name}", name, f"tag{circle}") for name, circle in names if name[-1] not in "05"))]
    own = 1 if signal == "words" else 0
    frames += [posts(*((name, " ".join(f"w{circle * own}x{n}" for n in rng.choice(12, 8))) for name, circle in names))]
    if signal == "region":
        frames += [places(**{name: (15 * circle, 5) for name, circle in names})]
    if signal == "friends":
        frames += [follows(*((name, f"a{circle}-{n}") for name, circle in names for n in rng.choice(30, 8)))]
    return dataset(*frames)


def share_found(data, model):
    table = answer.answer(data, KNOWN_FOR.models[model].model, answer.Options(k=1), 0, silent).tables["profiles"]
    unlisted = table[(table.curators == 0) & table.account_id.str.startswith("a")]
    assert len(unlisted) == 24
    return (unlisted.tag.str[-1] == unlisted.account_id.str[1]).mean()


@pytest.fixture(scope="module")
def by_words():
    return planted("words")


@every_model
def test_planted_words_are_found_for_unlisted_accounts(by_words, model):
    found = share_found(by_words, model)
    assert found == 0.25 if model == "popularity" else found > 0.9


@pytest.mark.parametrize(("signal", "models"), [("region", ["gc-pf"]), ("friends", ["sc-pf", "usc-pf", "nsc-pf"])])
def test_one_planted_signal_helps_the_models_that_use_it(signal, models):
    data = planted(signal)
    assert share_found(data, "c-pf") < 0.6
    assert min(share_found(data, model) for model in [*models, "bcpf", "blend"]) > 0.85


def test_bcpf_without_its_weights_is_c_pf(sample):
    plain = sample.known_for(model="bcpf", settings={"beta": 0, "gamma": 0})
    pd.testing.assert_frame_equal(plain, sample.known_for(model="c-pf"))


@every_model
def test_tags_come_in_order_with_parts_that_add_up_and_a_rerun_is_identical(sample, model):
    table = sample.known_for(model=model)
    assert list(table["rank"]) == [1, 2, 3, 4, 5] * table.account_id.nunique()
    assert (table.groupby("account_id").score.diff().dropna() <= 1e-4).all()
    assert not table.duplicated(["account_id", "tag"]).any()
    assert (table.curators == 0).any()
    assert table.probability.between(0, 1).all()
    assert table.probability[table.likely].min() >= 0.5
    np.testing.assert_allclose(table.filter(like="from_").sum(axis=1), table.score, atol=1e-4)
    assert "identical" in sample.rerun(table.attrs["run"]).attrs["notes"][-1]


@every_model
def test_tiny_workspaces(workspace, model):
    workspace.import_data(listings(("a", "x")))
    with pytest.raises(MissingDataError, match="no topics"):
        workspace.known_for(model=model)
    workspace.import_data(listings(("a", "x", "jazz")), posts(("x", "sax solo"), ("y", "sax")))
    assert workspace.known_for(account="y", model=model).tag.tolist() == ["jazz"]


def test_a_tag_needs_distinct_curators_and_enough_accounts():
    rows = [
        ("a", "x", "jazz"),
        ("b", "x", "jazz"),
        ("a", "y", "jazz"),
        ("b", "y", "jazz"),
        ("a", "y", "rock"),
        ("b", "y", "rock"),
    ]
    twice = pd.DataFrame({"curator_id": "a", "member_id": "z", "list_name": ["Jazz", "my jazz"]})
    data = dataset(listings(*rows), twice)
    tags = Tags.of(data.listings, TagRules(min_curators=2, min_accounts=2))
    assert (list(tags.names), list(data.accounts.ids[tags.tagged])) == (["jazz"], ["x", "y"])
    with pytest.raises(MissingDataError, match="Lower min_curators"):
        Tags.of(data.listings, TagRules(min_curators=3))


def test_a_tag_s_name_is_found_in_any_of_its_spellings():
    data = dataset(posts(("a", "#MachineLearning"), ("b", "learning by machine"), ("c", "machine"), ("d", "Networks!")))
    words = AccountWords(data)
    uses = words.uses(words.texts_on(pd.Index(["machine_learning", "network"]))).toarray()
    assert uses.tolist() == [[1, 0], [1, 0], [0, 0], [0, 1]]


@pytest.mark.parametrize("model", ["blend", "bcpf", "one-vs-rest"])
def test_hidden_accounts_listings_do_not_reach_the_model(sample, model, monkeypatch):
    data, seen = sample.dataset(*KNOWN_FOR.parts), []

    score_accounts = holdout._score_accounts

    def record(evidence, truth, trial, accounts, seed, progress):
        seen.append((accounts, trial.fit(evidence, seed, progress).rank(np.arange(200), 5).tag))
        return score_accounts(evidence, truth, KNOWN_FOR.models["popularity"].model, accounts, seed, progress)

    monkeypatch.setattr(holdout, "_score_accounts", record)
    holdout.evaluate(data, KNOWN_FOR.models[model].model, holdout.Options(), 0, silent)
    wording = np.where(np.isin(data.listings.member, seen[0][0]), data.listings.wording[0], data.listings.wording)
    rewritten = replace(data, listings=replace(data.listings, wording=wording))
    holdout.evaluate(rewritten, KNOWN_FOR.models[model].model, holdout.Options(), 0, silent)
    np.testing.assert_array_equal(seen[0][1], seen[1][1])


def test_the_default_wins_on_the_sample(sample):
    table = sample.compare("known-for", ["blend", "bcpf", "popularity"], by="history")
    assert list(table.verdict[:3]) == ["best", "worse than blend", "worse than blend"]


def test_a_model_that_lacks_its_data_is_left_out_of_a_comparison(workspace):
    names = [f"a{n}" for n in range(40)]
    workspace.import_data(listings(*(("c", name, "jazz") for name in names)), places(**dict.fromkeys(names, (1, 1))))
    table = workspace.compare("known-for", ["wsabie", "popularity"])
    assert list(table.model) == ["popularity"]
    assert table.attrs["notes"][-1].startswith("wsabie is left out")


def test_unlisted_accounts_are_found_by_tag(sample, command):
    found = sample.known_for(tag="FOOD", unlisted=True)
    assert (set(found.tag), set(found.curators)) == ({"food"}, {0})
    assert found.probability.is_monotonic_decreasing
    assert found.probability.min() >= 0.5
    assert found.account_id[0] in command("known-for", "--tag", "food", "--unlisted", "-w", sample.folder)[1]
    with pytest.raises(InputError, match="Did you mean food"):
        sample.known_for(tag="fod")
