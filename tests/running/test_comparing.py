import numpy as np
import pandas as pd
import pytest

from builders import follows, listings
from knownfor.core.errors import InputError, MissingDataError
from knownfor.evaluation.paired import mean_interval, results_table
from knownfor.evaluation.splits import split_listings
from knownfor.evaluation.tuning import trials_of
from knownfor.running.registry import TASKS
from knownfor.tasks.recommend.ials import Ials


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


def test_repeated_splits_count_each_account_once_and_reuse_each_seed_s_runs(sample_copy):
    models = ["knn-words", "popularity"]
    table = sample_copy.compare("known-for", models, seed=4, splits=3).set_index("model")
    runs = sample_copy.runs().query("model == 'knn-words'")
    marks = pd.concat({seed: sample_copy.result(run) for run, seed in zip(runs.run, runs.seed, strict=True)})
    own = table.loc["knn-words"]
    assert (sorted(runs.seed), own.splits) == ([4, 5, 6], 3)
    assert own.accounts == marks.account_id.nunique() < len(marks)
    for metric in ("precision@5", "recall@10"):
        assert own[metric] == pytest.approx(marks.groupby("account_id")[metric].mean().mean())
    assert own.split_sd == pytest.approx(marks["precision@5"].groupby(level=0).mean().std())
    sample_copy.compare("known-for", models, seed=5)
    assert sample_copy.runs().task.value_counts().to_dict() == {"test-known-for": 6, "compare": 2}
    assert "identical" in sample_copy.rerun(table.attrs["run"]).attrs["notes"][-1]


def test_an_interval_over_splits_by_hand():
    # Variances of the means: 1/3 from the accounts and 1/3 from the splits. So 4 degrees of freedom, and t is 2.776.
    low, high = mean_interval(np.array([1.0, 2, 3]), by_split=np.array([1.0, 2, 3]))
    assert (low, high) == pytest.approx((2 - 2.776 * (2 / 3) ** 0.5, 2 + 2.776 * (2 / 3) ** 0.5), abs=1e-3)


@pytest.mark.parametrize(("of_accounts", "of_splits"), [(0.1, 0), (0, 0.02), (0.1, 0.02)])
def test_repeats_of_the_same_accounts_do_not_breed_findings(of_accounts, of_splits):
    rng, found, naive = np.random.default_rng(0), [], []
    for _ in range(300):
        gaps = rng.normal(0, of_accounts, (200, 1)) + rng.normal(0, of_splits, 10) + rng.normal(0, 0.05, (200, 10))
        marks = {"a": 0.5 + gaps, "b": np.full(gaps.shape, 0.5)}
        per_account, per_split = ({name: own.mean(axis) for name, own in marks.items()} for axis in (1, 0))
        found.append(results_table(per_account, "m", per_split).gap_high[1] < 0)
        naive.append(np.prod(mean_interval(gaps.ravel())) > 0)
    assert np.mean(found) < 0.08 < 0.3 < np.mean(naive)


def test_tuning_spends_its_budget_on_distinct_trials():
    trials = trials_of(Ials(), 6, 0)
    assert (len(set(trials)), trials[0], trials_of(Ials(), 1, 0)) == (6, Ials(), [])


def test_tuning_mends_a_bad_setting(sample):
    plain, tuned = (
        sample.compare("recommend", ["ease"], settings={"regularization": 0.1}, tune=budget) for budget in (0, 7)
    )
    assert tuned["ndcg@10"][0] > plain["ndcg@10"][0]
    assert tuned.tuned[0].startswith("regularization=")


@pytest.mark.parametrize(
    ("task", "name"),
    [(task, name) for task in ("recommend", "known-for", "geo-topic") for name in TASKS[task].evaluation.experiments],
)
def test_every_study_is_a_valid_request(task, name):
    study = TASKS[task].evaluation.experiments[name]
    TASKS[task].evaluation.check_metric(study.metric)
    values = next(iter(study.sweep.values())) if study.sweep else [None]
    assert len(TASKS[task].evaluation.requests(TASKS[task], study.models, study.sweep)) == len(study.models) * len(
        values
    )


def test_mistakes_are_named(workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y")))
    with pytest.raises(MissingDataError, match="two or more members"):
        workspace.compare("recommend", ["popularity"])
    with pytest.raises(InputError, match="no metric auc"):
        workspace.compare("recommend", metric="auc")
    with pytest.raises(InputError, match="splits cannot be 0"):
        workspace.compare("recommend", splits=0)


def test_evidence_by_hand(workspace):
    workspace.import_data(
        listings(("a", "x"), ("a", "y"), ("b", "y"), ("c", "z")), follows(("a", "b"), ("a", "x"), ("a", "z"))
    )
    assert workspace.evidence("follows").chance.tolist() == [1 / 2, 3 / 7]
    ties = workspace.evidence("ties").set_index("group").likeness
    assert (ties["one follows the other"], ties["no tie"]) == (pytest.approx(0.5**0.5), 0)
    with pytest.raises(MissingDataError, match="located curators and members"):
        workspace.evidence("distance-by-city")


def test_the_sample_shows_its_planted_context(sample):
    curves = sample.evidence("distance-by-topic")
    nearby = curves[curves.miles < 100].groupby("group").share.max()
    assert nearby["food"] > 0.3 > nearby.get("celebs", 0)
    assert sample.evidence("shared-topics").query("kind == 'curators'").likeness[:3].is_monotonic_increasing
