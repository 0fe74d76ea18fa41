import numpy as np
import pytest

from builders import follows, listings
from knownfor.contests import CONTESTS
from knownfor.errors import InputError, MissingDataError
from knownfor.evaluation.splits import split_listings
from knownfor.evaluation.tuning import tune
from knownfor.progress import silent
from knownfor.recommend.ials import Ials


def test_a_split_keeps_pairs_whole_and_leaves_every_curator_something(sample):
    every = sample.dataset("listings").listings
    kept, held = split_listings(every, 0.3, np.random.default_rng(0))
    assert len(kept) + len(held) == len(every)
    assert kept.pairs.multiply(held.pairs).nnz == 0
    assert list(kept.curators) == list(every.curators)
    assert kept.pairs.nnz / every.pairs.nnz == pytest.approx(0.3, abs=0.02)


def test_the_default_wins_on_the_same_curators_and_adding_a_model_fits_only_that(sample_copy):
    table = sample_copy.compare("recommend", ["popularity", "blend"], "recall@15", by="history")
    assert list(table.verdict[:2]) == ["best", "worse than blend"]
    assert table.accounts[0] == table.accounts[1] == table.accounts[2::2].sum()
    assert "cold start" in table.group[2]
    sample_copy.compare("recommend", ["popularity", "blend", "ucf"], by="region")
    assert sample_copy.runs().task.value_counts().to_dict() == {"test-recommend": 3, "compare": 2}


def test_models_that_are_the_same_show_no_real_difference(sample):
    table = sample.compare("recommend", ["mf", "gef"], settings={"regions": 1})
    assert table.verdict[1].startswith("no real difference")


def test_more_training_data_is_judged_on_its_own_split(sample):
    table = sample.compare("recommend", ["ucf", "popularity"], sweep={"train_share": [0.2, 0.8]})
    assert list(table.verdict) == ["best", "worse than ucf at 0.2", "best", "worse than ucf at 0.8"]


def test_tuning_spends_its_budget_and_keeps_the_best():
    tried = []
    best = tune(Ials(), 6, lambda model: tried.append(model) or -model.regularization, np.random.default_rng(0), silent)
    assert (len(set(tried)), tried[0], best.regularization) == (6, Ials(), min(model.regularization for model in tried))


def test_tuning_mends_a_bad_setting(sample):
    plain, tuned = (
        sample.compare("recommend", ["ease"], settings={"regularization": 0.1}, tune=budget) for budget in (0, 7)
    )
    assert tuned["ndcg@10"][0] > plain["ndcg@10"][0]
    assert tuned.tuned[0].startswith("regularization=")


@pytest.mark.parametrize(("task", "name"), [(task, name) for task in CONTESTS for name in CONTESTS[task].studies])
def test_every_study_is_a_valid_request(task, name):
    study = CONTESTS[task].studies[name]
    CONTESTS[task].check_metric(study.metric)
    values = next(iter(study.sweep.values())) if study.sweep else [None]
    assert len(CONTESTS[task].requests(study.models, study.sweep, {}, 0, {})) == len(study.models) * len(values)


def test_mistakes_are_named(workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y")))
    with pytest.raises(MissingDataError, match="two or more members"):
        workspace.compare("recommend", ["popularity"])
    with pytest.raises(InputError, match="no metric auc"):
        workspace.compare("recommend", metric="auc")


def test_evidence_by_hand(workspace):
    workspace.import_data(
        listings(("a", "x"), ("a", "y"), ("b", "y"), ("c", "z")), follows(("a", "b"), ("a", "x"), ("a", "z"))
    )
    assert workspace.evidence("follows").chance.tolist() == [1 / 2, 3 / 7]
    ties = workspace.evidence("ties").set_index("group").likeness
    assert (ties["one follows the other"], ties["no tie"]) == (pytest.approx(0.5**0.5), 0)
    with pytest.raises(MissingDataError, match="latitude"):
        workspace.evidence("distance-by-city")


def test_the_sample_shows_its_planted_context(sample):
    curves = sample.evidence("distance-by-topic")
    nearby = curves[curves.miles < 100].groupby("group").share.max()
    assert nearby["food"] > 0.3 > nearby.get("celebs", 0)
    assert sample.evidence("shared-topics").query("kind == 'curators'").likeness[:3].is_monotonic_increasing
