import time

import pandas as pd
import pytest

from builders import listings
from knownfor.running.jobs import Job
from knownfor.tasks.recommend.task import TASK
from knownfor.workspace.runs import find_run

ENDLESS = {"iterations": 10_000, "negatives": 1000}


def wait_for(job, condition):
    deadline = time.monotonic() + 120
    while not condition(status := job.status()):
        assert time.monotonic() < deadline, status
        time.sleep(0.05)
    return status


@pytest.fixture
def start(sample_copy):
    jobs = []

    def start(model, settings=(), **options):
        requests = [TASK.request(model, dict(settings), 0, **options)]
        jobs.append(Job.fitting(sample_copy.folder, requests, sample_copy.fingerprint()))
        jobs[-1].start()
        return jobs[-1]

    yield start
    for job in jobs:
        job.cancel()


def test_a_run_is_reused_until_the_data_changes(sample_copy):
    first = sample_copy.recommend(model="popularity").attrs["run"]
    assert sample_copy.recommend(k=3, model="popularity").attrs["run"] == first
    assert "identical" in sample_copy.rerun(first).attrs["notes"][-1]
    sample_copy.import_data(listings(("new", "u10000")))
    assert set(sample_copy.runs().data) == {"older"}
    assert sample_copy.recommend(model="popularity").attrs["run"] != first
    assert "the data has changed" in sample_copy.rerun(first).attrs["notes"][-1]


def test_a_table_s_head_is_its_first_rows_and_its_size(sample_copy):
    run = find_run(sample_copy.folder, sample_copy.recommend(model="popularity").attrs["run"])
    whole, (first, size) = run.table("recommendations"), run.head("recommendations", 7)
    pd.testing.assert_frame_equal(first, whole.head(7))
    assert size == len(whole)


def test_a_worker_saves_the_run_that_this_process_would_fit(start, sample_copy, sample):
    assert wait_for(start("gtef-s", {"iterations": 3}), lambda status: status.state != "running").state == "finished"
    [run] = sample_copy.runs().run
    pd.testing.assert_frame_equal(
        sample_copy.result(run), sample.recommend(20, model="gtef-s", settings={"iterations": 3})
    )


def test_a_fit_reports_progress_is_started_once_and_can_be_cancelled(start, sample_copy):
    job = start("mf", ENDLESS)
    wait_for(job, lambda status: status.message == "Learning")
    worker = job._worker()
    assert start("mf", ENDLESS)._worker() == worker
    job.cancel()
    assert (job.status().state, worker.is_running(), len(sample_copy.runs())) == ("cancelled", False, 0)


def test_a_dead_worker_shows_as_failed(start):
    job = start("mf", ENDLESS)
    wait_for(job, lambda status: status.message != "Starting")
    job._worker().kill()
    assert wait_for(job, lambda status: status.state != "running").state == "failed"


def test_a_worker_passes_on_what_is_wrong_with_the_request(start):
    status = wait_for(start("mf", topic="fod"), lambda status: status.state != "running")
    assert (status.state, status.message) == ("refused", "No list has the topic fod. Did you mean food?")
