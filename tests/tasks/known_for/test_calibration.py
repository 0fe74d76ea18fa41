"""Probabilities mean what they say, and only likely accounts are listed for a tag."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from builders import listings, posts
from knownfor import Workspace
from knownfor.tasks.known_for import calibration
from knownfor.tasks.known_for.profiler import Trial


def test_the_curve_recovers_the_true_chances_on_any_scale():
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-2, 2, 40_000)
    trial = Trial(np.arange(40_000) // 50, np.exp(log_odds), rng.random(40_000) < expit(log_odds))
    asked = np.array([-4, -1, 0, 1, 2.5])
    np.testing.assert_allclose(calibration.calibrate(trial)(np.exp(asked)), expit(asked), atol=0.06)
    checked = calibration.check(trial)
    np.testing.assert_allclose(checked.probability, checked.share_right, atol=0.04)


def imported(folder, tags, each, telling):
    """Every second account is listed. It writes of its own tag with the chance `telling`, and else of any."""
    rng = np.random.default_rng(1)
    people = [(f"{tag}-{at}", tag, at % 2) for tag in tags for at in range(each)]
    subjects = [tag if rng.random() < telling else rng.choice(tags) for _, tag, _ in people]
    texts = [" ".join(f"{subject}{word}" for word in rng.choice(list("abcdefgh"), 4)) for subject in subjects]
    study = Workspace(folder)
    study.import_data(
        listings(*((f"curator-{name}", name, tag) for name, tag, is_listed in people if is_listed)),
        posts(*((name, f"good morning {text}") for (name, _, _), text in zip(people, texts, strict=True))),
        posts(*((f"stranger-{at}", "good morning " + "lovely weather " * at) for at in range(10))),
    )
    return study


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("noisy"), ["food", "jazz", "law", "golf"], 200, 0.6)


@pytest.mark.parametrize("model", ["blend", "c-pf", "one-vs-rest", "wsabie", "knn-words", "popularity"])
def test_probabilities_come_true_for_accounts_that_no_fit_has_seen_listed(noisy, model):
    table = noisy.known_for(k=4, unlisted=True, model=model)
    table = table[~table.account_id.str.startswith(("stranger", "curator"))]
    is_right = table.account_id.str.partition("-")[0] == table.tag
    assert len(table) == 4 * 400
    assert table.likely.any() == (model != "popularity")
    for _, group in table.groupby("likely"):
        assert group.probability.mean() == pytest.approx(is_right[group.index].mean(), abs=0.08)


@pytest.mark.parametrize("model", ["blend", "c-pf", "one-vs-rest", "knn-words"])
@pytest.mark.parametrize("tags", [["food", "jazz"], ["food", "jazz", "law"]])
def test_a_tag_lists_its_own_accounts_and_no_bystander(tmp_path, model, tags):
    study = imported(tmp_path, tags, 40, 1)
    assert set(study.known_for(tag="food", model=model).account_id) == {f"food-{at}" for at in range(40)}


def test_with_one_topic_nobody_else_is_likely(tmp_path):
    study = imported(tmp_path, ["food"], 60, 1)
    assert study.known_for(tag="food").given.tolist() == [True] * 30


def test_a_few_accounts_give_no_probability_and_nothing_is_shown_as_one(tmp_path, command):
    study = imported(tmp_path, ["food", "jazz"], 6, 1)
    table = study.known_for(k=2)
    assert table.probability[~table.given].isna().all()
    assert (table.likely == table.given).all()
    assert "score" not in command("known-for", "-w", study.folder)[1]
    assert "Score" not in study.report()
    nodes = study.prepare_export("list-network").nodes
    assert list(pd.notna(nodes.tag)) == list(nodes.curators > 0)
