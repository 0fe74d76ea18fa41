"""What every registered recommender must do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from builders import dataset, follows, listings, places
from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.progress import silent
from knownfor.evaluation.splits import split_listings
from knownfor.synthetic.sample import sample_files
from knownfor.tasks.recommend import holdout
from knownfor.tasks.recommend.answer import fit_and_rank
from knownfor.tasks.recommend.task import TASK as RECOMMEND

every_model = pytest.mark.parametrize("model", RECOMMEND.models)


@every_model
def test_every_curator_gets_new_experts_in_order_with_reasons_that_add_up(sample, model):
    table, known = sample.recommend(model=model), pd.read_csv(sample_files() / "listings.csv")
    assert set(table.account_id) == set(known.curator_id)
    assert table.groupby("account_id")["rank"].agg(list).map(lambda ranks: ranks == list(range(1, 11))).all()
    assert (table.groupby("account_id").score.diff().dropna() <= 0).all()
    assert not table.duplicated(["account_id", "expert_id"]).any()
    assert (table.account_id != table.expert_id).all()
    assert table.merge(known, left_on=["account_id", "expert_id"], right_on=["curator_id", "member_id"]).empty
    np.testing.assert_allclose(table.filter(like="from_").sum(axis=1), table.score, atol=1e-3)
    assert table.reason.str.len().min() > 5


@every_model
def test_a_rerun_is_identical(sample, model):
    assert "identical" in sample.rerun(sample.recommend(model=model).attrs["run"]).attrs["notes"][-1]


@every_model
def test_tiny_workspaces(workspace, model):
    with pytest.raises(MissingDataError, match="curator_id and member_id"):
        workspace.recommend(model=model)
    workspace.import_data(listings(("a", "x")))
    with pytest.raises(MissingDataError, match="nobody left to recommend"):
        workspace.recommend(model=model)
    workspace.import_data(listings(("b", "x"), ("b", "y")))
    assert workspace.recommend(model=model)[["account_id", "expert_id"]].to_numpy().tolist() == [["a", "y"]]


@pytest.fixture(scope="module")
def planted():
    """Four circles, each with its own place, topic and follows. Every curator lacks two of their circle's members."""
    rng, rows, missing = np.random.default_rng(0), [], {}
    for circle in range(4):
        for curator in (f"c{circle}-{number}" for number in range(30)):
            members = [f"e{circle}-{number}" for number in rng.permutation(10)]
            rows += [(curator, member, f"topic{circle}") for member in members[2:]]
            missing[curator] = set(members[:2])
    homes = places(**{name: (20 * int(name[1]), 0) for row in rows for name in row[:2]})
    return dataset(listings(*rows), homes, follows(*(row[:2] for row in rows[::3]))), missing


@every_model
def test_a_planted_answer_that_popularity_misses_is_found(planted, model):
    data, missing = planted
    _, experts, _ = fit_and_rank(
        data, RECOMMEND.models[model].model, None, data.accounts.positions(list(missing)), 2, 0, silent
    )
    found = np.mean(
        [set(data.accounts.ids[row]) == wanted for row, wanted in zip(experts, missing.values(), strict=True)]
    )
    assert found < 0.3 if model == "popularity" else found > 0.9


@every_model
def test_held_out_rows_cannot_change_a_ranking(planted, model, monkeypatch):
    data, rankings = planted[0], []
    kept, held = split_listings(data.listings, 0.5, np.random.default_rng(0))
    rng = np.random.default_rng(1)
    rewritten = replace(
        held, member=rng.integers(len(data.accounts), size=len(held)), wording=rng.permutation(held.wording)
    )

    def recorded(*arguments):
        rankings.append(fit_and_rank(*arguments))
        return rankings[-1]

    monkeypatch.setattr(holdout, "fit_and_rank", recorded)
    for rows in (held, rewritten):
        joined = {
            name: np.concatenate([getattr(kept, name), getattr(rows, name)])
            for name in ("curator", "member", "wording")
        }
        whole = replace(data, listings=replace(kept, **joined))
        is_held = np.arange(len(whole.listings)) >= len(kept)
        monkeypatch.setattr(
            holdout,
            "split_listings",
            lambda every, *_, is_held=is_held: (every.select(~is_held), every.select(is_held)),
        )
        holdout.evaluate(whole, RECOMMEND.models[model].model, holdout.Options(), 0, silent)
    np.testing.assert_array_equal(rankings[0][1], rankings[1][1])
    np.testing.assert_array_equal(rankings[0][2], rankings[1][2])


def test_another_seed_gives_another_fit(sample):
    assert not sample.recommend(model="mf", seed=1).score.equals(sample.recommend(model="mf").score)


def test_the_order_of_rows_does_not_matter(workspace, sample):
    workspace.import_data(
        *(pd.read_csv(file).iloc[::-1] for file in sorted(sample_files().glob("*.csv"), reverse=True))
    )
    pd.testing.assert_frame_equal(workspace.recommend(), sample.recommend())


@pytest.mark.parametrize("model", ["blend", "gtef-s", "taper", "ials", "ease", "ucf", "popularity-local", "popularity"])
def test_a_topic_gives_every_curator_its_experts_and_none_they_list_elsewhere(sample, model):
    table, data = sample.recommend(topic="Food", model=model), sample.dataset("listings")
    curators, experts = data.accounts.positions(table.account_id), data.accounts.positions(table.expert_id)
    assert set(curators) == set(data.listings.curators)
    assert set(experts) <= set(data.listings.on_topic("food").members)
    assert not data.listings.pairs[curators, experts].any()


def test_one_curator_by_handle(sample):
    first = sample.recommend().iloc[0]
    assert list(sample.recommend(3, account=f"@{first.handle.upper()}").account_id) == [first.account_id] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"account": "nobody"}, "No account has the id or handle nobody"),
        ({"model": "mff"}, "Choose one of"),
        ({"model": "mf", "settings": {"factor": 3}}, "Did you mean factors"),
        ({"model": "mf", "settings": {"factors": "0"}}, "factors cannot be 0"),
        ({"k": 0}, "k cannot be 0"),
        ({"seed": -1}, "seed cannot be -1"),
    ],
)
def test_mistakes_are_named(sample, arguments, message):
    with pytest.raises(InputError, match=message):
        sample.recommend(**arguments)
