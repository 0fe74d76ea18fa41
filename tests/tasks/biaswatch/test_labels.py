"""Labels teach the model, belong to their dispute, and are never lost."""

import re

import numpy as np
import pandas as pd
import pytest

from builders import posts, query
from debates import SEEDS, debate, stances_given
from knownfor.core.errors import InputError

WRITTEN, TRUTH = debate()


@pytest.fixture
def study(workspace):
    workspace.import_data(WRITTEN)
    return workspace


def label_a_round(study, seeds=SEEDS):
    asked = study.authors_to_label(study.dispute(*seeds)).account_id
    study.label(TRUTH[asked].to_dict(), *seeds)
    return asked.tolist()


def stored(study, *seeds):
    return study.labels(*seeds or SEEDS).set_index("account_id").stance.fillna(9).to_dict()


def test_rounds_of_labels_make_up_for_poor_seeds_and_give_shares(workspace):
    study = workspace
    study.import_data(debate(uses_seed=lambda author: author in (0, 120))[0])
    before = study.dispute(*SEEDS)
    assert before.shares.share.isna().all()
    asked = [account for _ in range(3) for account in label_a_round(study)]
    after = study.dispute(*SEEDS)
    assert len(set(asked)) == 75
    right_before, right_after = ((stances_given(own.scores) == TRUTH).drop(asked).mean() for own in (before, after))
    assert right_before < 0.5
    assert right_after > 0.9
    true_shares = np.array([120, 80, 60]) / 260
    assert ((after.shares.low <= true_shares) & (true_shares <= after.shares.high)).all()
    assert after.accuracy.representative[0]


def test_accuracy_comes_from_labels_that_were_hidden_so_random_ones_score_at_chance(study):
    asked = study.authors_to_label(study.dispute(*SEEDS), 100).account_id
    study.label(dict(zip(asked, np.random.default_rng(0).choice([1, -1], 100), strict=True)), *SEEDS)
    assert study.dispute(*SEEDS).accuracy.right[0] < 0.7


def test_a_saved_run_repeats_after_more_labels_and_imported_stances_teach_nothing(study):
    label_a_round(study)
    first = study.biaswatch(*SEEDS)
    label_a_round(study)
    assert study.rerun(first.attrs["run"]).attrs["identical"]
    taught = study.biaswatch(*SEEDS)
    study.import_data(pd.DataFrame({"account_id": TRUTH.index, "stance": -TRUTH.to_numpy()}))
    np.testing.assert_array_equal(study.biaswatch(*SEEDS).lean, taught.lean)


def test_the_same_authors_are_asked_until_they_are_labelled(study):
    dispute = study.dispute(*SEEDS)
    first = study.authors_to_label(dispute, 5).account_id.tolist()
    study.label({first[0]: None}, *SEEDS)
    assert study.authors_to_label(dispute, 5).account_id.tolist()[:4] == first[1:]
    study.unlabel(first[0], *SEEDS)
    assert study.labelling_round(*SEEDS, dispute.author_ids).waiting[:5] == first


def test_labels_keep_their_meaning_when_seeds_are_swapped_or_added(study):
    study.label({"a001": 1, "a130": -1, "a210": 0, "a211": None}, *SEEDS)
    assert stored(study, "no", "yes") == {"a001": -1, "a130": 1, "a210": 0, "a211": 9}
    assert stored(study, ["ka1", "#yes"], ['"ka2"', "no"]) == stored(study)
    assert stored(study, "yes", "other") == {}
    np.testing.assert_array_equal(study.biaswatch("no", "yes").lean, -study.biaswatch(*SEEDS).lean)


def test_hand_picked_labels_give_no_share_unless_they_are_a_random_sample(study):
    study.label(TRUTH[:40].to_dict(), *SEEDS)
    assert study.dispute(*SEEDS).shares.share.isna().all()
    study.label(TRUTH[40:].sample(60, random_state=0).to_dict(), *SEEDS, random_sample=True)
    shares = study.dispute(*SEEDS).shares
    assert shares.low[0] <= 120 / 260 <= shares.high[0]
    assert shares.share.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("account_id,stance\na001,1\na130,-1\na210,0\na211,\n", "utf-8"),
        ("My labels\n\nText;Stance;Account ID\nx;Pro;a001\ny;−1;a130\n;;\nz;neither;a210\nw;?;a211\n", "utf-16"),
        ("stance\taccount_id\r\n1.0\ta001\r\n-1.0\t a130 \r\n0.0\ta210\r\n\ta211\r\n", "utf-8-sig"),
    ],
)
def test_a_file_of_labels_is_read_as_people_save_it(study, write, command, text, encoding):
    status, _, said = command(
        "label", write("labels.csv", text, encoding), "--pro", "yes", "--anti", "no", "-w", study.folder
    )
    assert (status, "Stored 4 labels: 1 pro, 1 anti, 1 neither, 1 cannot tell" in said) == (0, True)
    assert stored(study) == {"a001": 1, "a130": -1, "a210": 0, "a211": 9}


@pytest.mark.parametrize(
    ("text", "seeds", "message"),
    [
        ("account_id,stance\na001,1\na002,2\n", SEEDS, "gives a002 the stance 2"),
        ("account_id,stance\na001,1\nnobody,1\n", SEEDS, "nobody"),
        ("account_id,stance\na001,1\na001,-1\n", SEEDS, "two different labels"),
        ("who,side\na001,1\n", SEEDS, "columns account_id and stance"),
        ("account_id,stance\na001,1\n", ("yess", "no"), "Did you mean #yes"),
    ],
)
def test_a_bad_file_stores_nothing(study, write, text, seeds, message):
    with pytest.raises(InputError, match=message):
        study.label(write("labels.csv", text), *seeds)
    assert study.stances().empty


def test_an_undone_import_leaves_the_labels_and_takes_the_draws(study):
    study.import_data(posts(("late", "ka1 #yes"), ("later", "ka2")))
    study.authors_to_label(study.dispute(*SEEDS), 1000)
    study.label({"late": 1}, *SEEDS)
    study.undo()
    assert stored(study) == {"late": 1}
    assert study.info()["accounts"] == len(TRUTH) + 1


def test_an_erased_author_leaves_the_labels_the_draws_and_the_seeds(study):
    study.import_data(pd.DataFrame({"account_id": ["a001"], "handle": ["mira_k"]}))
    study.authors_to_label(study.dispute(*SEEDS), 1000)
    study.label({"a001": 1, "a002": 1}, ["yes", "@mira_k"], "no")
    study.erase("a001")
    assert stored(study) == {"a002": 1}
    assert query(study, "SELECT count(*) FROM sampling_frames") == [(len(TRUTH) - 1,)]
    assert "mira_k" not in str(query(study, "FROM label_events"))


def test_a_person_who_is_a_seed_does_not_leave_under_pseudonyms(workspace, command):
    praised = WRITTEN.text.where(WRITTEN.author_id >= "a060", WRITTEN.text + " Mira Kovalik rocks")
    person = pd.DataFrame({"account_id": ["a001"], "handle": ["mira_k"], "name": ["Mira Kovalik"]})
    workspace.import_data(WRITTEN.assign(text=praised), person)
    pro = ["@mira_k", '"mira kovalik"']
    workspace.label({"a002": 1}, pro, "no")
    workspace.biaswatch(pro, "no", exclude_accounts="a003")
    assert "kovalik" in workspace.report()
    workspace.pseudonyms(True)
    views = [["biaswatch", "--pro", pro[0], "--anti", "no", "--show", view] for view in ("words", "sample", "labels")]
    outputs = [command(*words, "-w", workspace.folder) for words in (["runs"], ["export", "stances"], *views)]
    assert [status for status, *_ in outputs] == [0] * 5
    assert not re.search(r"(?i)mira|kovalik|a00\d", f"{outputs} {workspace.report()}")
