import sys
import threading

import numpy as np
import pandas as pd
import psutil
import pytest

from knownfor import Workspace
from knownfor.core.errors import ClusterError
from knownfor.core.progress import silent
from knownfor.core.work_queue import WorkQueue
from knownfor.data.memory_cache import MemoryCache
from knownfor.running.executors.local import Local, helpers_wanted
from knownfor.running.fitting import execute
from knownfor.tasks.recommend.task import TASK

GB = 2**30
EAGER = Local(cores=4, patience=0.01)


@pytest.mark.parametrize(
    ("cores", "busy", "waiting", "free", "helpers"),
    [
        (2, 1.0, 50, 64, 0),
        (8, 1.0, 50, 64, 3),
        (8, 7.5, 50, 64, 0),
        (16, 4.0, 50, 64, 3),
        (16, 1.0, 2, 64, 2),
        (16, 1.0, 50, 8, 1),
        (16, 1.0, 50, 3, 0),
    ],
)
def test_helpers_are_limited_by_idle_cores_calls_and_memory(cores, busy, waiting, free, helpers):
    assert helpers_wanted(cores, busy, waiting, GB, free * GB) == helpers


def helpers():
    return [child for child in psutil.Process().children() if "executors.helper" in " ".join(child.cmdline())]


@pytest.fixture
def roomy(monkeypatch):
    """This process is large after other tests, and that must not decide whether it gets a helper."""
    monkeypatch.setattr("knownfor.running.executors.local.helpers_wanted", lambda *_: 1)


@pytest.mark.usefixtures("roomy")
def test_a_helper_s_fits_equal_this_process_s_and_its_death_loses_none(sample_copy, sample, monkeypatch):
    requests = [TASK.evaluation.tested(TASK).request("mf", {"iterations": n}, 0) for n in (2, 3, 100)]
    note, helped, killed = WorkQueue.update, [], threading.Event()

    def noted(queue, call, done, step):
        """Holds this process in its first fit until the helper has ended one, and has died in the next."""
        note(queue, call, done, step)
        if threading.current_thread() is threading.main_thread():
            assert killed.wait(60)
        elif call not in helped:
            helped.append(call)
            if len(helped) == 2:
                helpers()[0].kill()
                killed.set()

    monkeypatch.setattr(WorkQueue, "update", noted)
    runs = execute(sample_copy.folder, requests, silent, EAGER)
    assert (len(helped), helpers()) == (2, [])
    for run, request in zip(runs, requests, strict=True):
        pd.testing.assert_frame_equal(run.table("accounts"), sample.fit(request).table("accounts"), check_exact=True)


@pytest.mark.usefixtures("roomy")
def test_an_interrupt_stops_the_helpers(sample_copy):
    def interrupt(done, step):
        if helpers():
            raise KeyboardInterrupt

    requests = [TASK.evaluation.tested(TASK).request("mf", {"iterations": 10_000}, seed) for seed in range(2)]
    with pytest.raises(KeyboardInterrupt):
        execute(sample_copy.folder, requests, interrupt, EAGER)
    assert (helpers(), len(sample_copy.runs())) == ([], 0)


def test_a_model_sees_nothing_that_was_loaded_for_another(sample):
    narrow, plain = sample.dataset("listings", "follows", "posts", "profiles").only(()), sample.dataset()
    assert (len(narrow.listings), narrow.follows.nnz, len(narrow.posts)) == (0, 0, 0)
    pd.testing.assert_index_equal(narrow.accounts.descriptions, plain.accounts.descriptions)


def test_the_same_request_twice_is_fitted_once(sample_copy):
    first, second = execute(sample_copy.folder, [TASK.request("popularity", {}, 0)] * 2, silent, Local())
    assert first.id == second.id == sample_copy.runs().run.item()


def test_a_cache_in_memory_keeps_subjects_apart_and_hands_out_copies():
    cache = MemoryCache()
    cache.about(1).arrays("a", lambda: {"x": np.ones(1)})["x"][0] = 5
    assert cache.about(1).arrays("a", dict)["x"] == 1
    assert cache.about(2).arrays("a", dict) == {}


def test_dask_is_needed_only_with_an_address(sample_copy, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert len(sample_copy.compare("recommend", ["ucf", "popularity"])) == 2
    with pytest.raises(ClusterError, match=r"knownfor\[cluster\]"):
        Workspace(sample_copy.folder, cluster="127.0.0.1:0").compare("recommend", ["ucf", "popularity"], seed=1)
