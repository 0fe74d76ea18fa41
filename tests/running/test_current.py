"""Which run stands for a task."""

from builders import listings

SEEDS = {"pro": "CarFreeCentre", "anti": "LetUsDrive"}


def current(study):
    return {(run.request.kind, run.request.about): run.id for run in study.current_runs()}


def test_it_is_the_run_that_was_asked_for_last_even_if_that_was_saved_earlier(sample_copy):
    first = sample_copy.recommend(model="popularity").attrs["run"]
    second = sample_copy.recommend(model="item-knn").attrs["run"]
    assert current(sample_copy) == {("fit", "recommend"): second}
    assert sample_copy.recommend(model="popularity", k=3).attrs["run"] == first
    assert current(sample_copy) == {("fit", "recommend"): first}


def test_runs_that_only_serve_a_check_do_not_take_its_place(sample_copy):
    dispute = sample_copy.dispute(**SEEDS)
    sample_copy.stability(dispute)
    compared = sample_copy.compare_stance(dispute, ["vader"]).attrs["run"]
    assert len(sample_copy.saved_runs()) > 3
    assert current(sample_copy) == {("fit", "biaswatch"): dispute.run.id, ("comparison", "biaswatch"): compared}


def test_a_shortlist_for_one_question_is_never_it(sample_copy):
    everyone = sample_copy.recommend(model="popularity").attrs["run"]
    sample_copy.find_experts(topic="food", save=True)
    assert current(sample_copy) == {("fit", "recommend"): everyone}


def test_a_run_on_older_data_is_never_it(sample_copy):
    sample_copy.recommend(model="popularity")
    sample_copy.import_data(listings(("a", "b")))
    assert current(sample_copy) == {}
