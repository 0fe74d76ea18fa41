"""What every registered estimator must do, and what the default must do better."""

import numpy as np
import pandas as pd
import pytest

from builders import posts
from knownfor.core.errors import InputError, MissingDataError
from knownfor.evaluation.metrics import sign_agreement
from knownfor.synthetic.sample import sample_files
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH

SEEDS = ("#CarFreeCentre", "letusdrive")
SEEDED = [name for name in BIASWATCH.models if name != "vader"]
POSTS = pd.read_csv(sample_files() / "posts.csv", dtype=str)
STANCES = pd.read_csv(sample_files() / "stances.csv", index_col="account_id").stance


def recalls(table):
    known = table[table.account_id.isin(STANCES.index)]
    truth = STANCES[known.account_id].to_numpy()
    right = sign_agreement(known.lean.to_numpy(), truth)
    return right[truth > 0].mean(), right[truth < 0].mean()


@pytest.mark.parametrize("model", SEEDED)
def test_swapping_the_seeds_negates_every_score(sample, model):
    table = sample.biaswatch(*SEEDS, model)
    assert set(table.account_id) == set(POSTS.author_id)
    assert table.score.abs().max() <= 1
    np.testing.assert_array_equal(sample.biaswatch(*SEEDS[::-1], model).score, -table.score)


@pytest.mark.parametrize("model", ["camps", "uop", "uop-links", "uop-content", "lcgc", "wsvm"])
def test_both_planted_camps_are_found(sample, model):
    assert min(recalls(sample.biaswatch(*SEEDS, model))) > (0.95 if model == "camps" else 0.8)


@pytest.mark.parametrize("model", ["ucc", "uccl"])
def test_clustering_finds_the_camps_among_posts_on_the_topic(workspace, model):
    workspace.import_data(POSTS[POSTS.text.str.contains("#")])
    assert min(recalls(workspace.biaswatch(*SEEDS, model))) > 0.8


def test_the_lexicon_baseline_follows_tone(workspace):
    workspace.import_data(posts(("a", "awful, I hate it #yes"), ("b", "wonderful, I love it #no"), ("c", "a table")))
    np.testing.assert_array_equal(workspace.biaswatch("yes", "no", "vader").score, [-1, 1, np.nan])


@pytest.mark.parametrize("model", BIASWATCH.models)
def test_two_posts_are_enough_to_run(workspace, model):
    workspace.import_data(posts(("a", "#yes same same"), ("b", "#no same")))
    assert list(workspace.biaswatch("yes", "no", model).account_id) == ["a", "b"]


def test_the_default_keeps_its_threshold_when_one_camp_is_tiny(workspace):
    anti = STANCES.index[STANCES < 0]
    workspace.import_data(POSTS[~POSTS.author_id.isin(anti[len(anti) // 8 :])])
    larger, smaller = recalls(workspace.biaswatch(*SEEDS))
    assert larger > 0.98
    assert smaller > 0.8


def test_the_default_works_on_bare_text_in_a_script_without_spaces(workspace):
    characters = {}
    text = POSTS.text.str.lower().str.replace(
        r"(?<![#\w])\w+ ?",
        lambda word: characters.setdefault(word[0].strip(), chr(0x4E00 + len(characters))),
        regex=True,
    )
    workspace.import_data(pd.DataFrame({"author_id": POSTS.author_id, "text": text}))
    assert min(recalls(workspace.biaswatch(*SEEDS))) > 0.85


def test_the_default_s_evidence_adds_up_to_its_odds(sample):
    table = sample.biaswatch(*SEEDS).dropna(subset="lean")
    log_odds = table.filter(like="from_").sum(axis=1)
    np.testing.assert_allclose(log_odds, np.log(table.chance_pro / table.chance_anti), atol=1e-4)


@pytest.mark.parametrize("model", ["camps", "uop"])
def test_no_evidence_is_no_score_and_a_repost_is_evidence(workspace, model):
    extra = posts(("hermit", "zxqv", None, None), ("echo", "", None, "fan"), ("fan", "#carfreecentre", None, None))
    workspace.import_data(POSTS, extra)
    scores = workspace.biaswatch(*SEEDS, model).set_index("account_id")
    assert (scores.side["hermit"], np.isnan(scores.score["hermit"]), scores.side["echo"]) == (
        "undetermined",
        True,
        "pro",
    )


def test_new_seeds_reuse_the_graph_and_a_damaged_cache_is_rebuilt(sample_copy, monkeypatch):
    first = sample_copy.biaswatch(*SEEDS, "uop")
    with monkeypatch.context() as patch:
        for slow in ("corpus.nearest_neighbours", "known_tokens.tokenise"):
            patch.setattr(f"knownfor.features.{slow}", None)
        sample_copy.biaswatch("streetsforpeople", "nocarban", "uop")
    for file in sample_copy.folder.glob("cache/**/*.*"):
        file.write_bytes(file.read_bytes()[:100])
    assert "identical" in sample_copy.rerun(first.attrs["run"]).attrs["notes"][-1]


def test_doubtful_seeds_run_with_a_warning(workspace):
    workspace.import_data(POSTS, posts(("u10000", "#onlyme")))
    rare, shared = (
        workspace.biaswatch("onlyme", "traffic").attrs["notes"],
        workspace.biaswatch("traffic", "downtown").attrs["notes"],
    )
    assert "#onlyme is rare" in " ".join(rare)
    assert "used by both camps" in " ".join(shared)
    assert workspace.biaswatch(*SEEDS).attrs["notes"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pro": "carfreecenter"}, r"posts has the hashtag #carfreecenter\. Did you mean #carfreecentre"),
        ({"pro": "LetUsDrive"}, "seed of both sides"),
        ({"pro": "#"}, "Each side needs a seed"),
        ({"drop": "letusdrive"}, "both a seed and dropped"),
        ({"keywords": "zebra"}, "passes the filter"),
        ({"since": "soon"}, "since cannot be soon"),
    ],
)
def test_mistakes_are_named(sample, arguments, message):
    with pytest.raises(InputError, match=message):
        sample.biaswatch(**{"pro": SEEDS[0], "anti": SEEDS[1]} | arguments)


def test_missing_posts_and_hashtags_are_named(workspace):
    with pytest.raises(MissingDataError, match="author_id and text"):
        workspace.biaswatch(*SEEDS)
    workspace.import_data(posts(("a", "plain")))
    with pytest.raises(InputError, match="no hashtags at all, so give an @account"):
        workspace.biaswatch(*SEEDS)
