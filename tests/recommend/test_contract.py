"""What every registered recommender must do."""

import numpy as np
import pandas as pd
import pytest

from builders import listings
from knownfor.errors import InputError, MissingDataError
from knownfor.registry import RECOMMEND
from knownfor.synthetic.sample import sample_files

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


def test_another_seed_gives_another_fit(sample):
    assert not sample.recommend(model="mf", seed=1).score.equals(sample.recommend(model="mf").score)


def test_the_order_of_rows_does_not_matter(workspace, sample):
    workspace.import_data(
        *(pd.read_csv(file).iloc[::-1] for file in sorted(sample_files().glob("*.csv"), reverse=True))
    )
    pd.testing.assert_frame_equal(workspace.recommend(), sample.recommend())


def test_a_topic_gives_every_curator_its_experts_and_none_they_list_elsewhere(sample):
    table, data = sample.recommend(topic="Food"), sample.dataset("listings")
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
