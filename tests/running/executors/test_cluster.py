"""Against a real Dask cluster on this machine's loopback address."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType

import pandas as pd
import psutil
import pytest

import knownfor
from knownfor import Workspace
from knownfor.core.errors import ClusterError
from knownfor.core.progress import silent
from knownfor.core.work_queue import Call, WorkQueue
from knownfor.running.executors.cluster import Cluster
from knownfor.running.jobs import CLUSTER_VARIABLE, Job
from knownfor.tasks.recommend.task import TASK

distributed = pytest.importorskip("distributed")

ENDLESS = {"iterations": 10_000, "negatives": 1000}
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}


@pytest.fixture(scope="module")
def client():
    # Kernels get one thread there and all cores here, and results must still be equal.
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": 0, "env": {"NUMBA_NUM_THREADS": "1"}}
    with pytest.MonkeyPatch.context() as patch:
        # Page tests leave a Streamlit script as the main module, and a spawned worker would run it.
        patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
        with (
            distributed.LocalCluster(**options, **LOOPBACK) as cluster,
            distributed.Client(cluster, set_as_default=False) as client,
        ):
            yield client


@pytest.fixture
def remote(client, sample_copy):
    client.wait_for_workers(2, timeout=60)
    return Workspace(sample_copy.folder, cluster=client.scheduler.address)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def busy(client):
    return sum(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


def holds_data(client):
    return any(client.run(lambda dask_worker: len(dask_worker.data)).values())


def assert_same(left, right):
    left, right = (table.drop(columns="seconds", errors="ignore") for table in (left, right))
    pd.testing.assert_frame_equal(left, right, check_exact=True)


@pytest.fixture
def sent(monkeypatch):
    """The workers to which data goes, and that data."""
    sent, scatter = [], distributed.Client.scatter

    def noted(client, data, workers, **options):
        sent.append((*workers, *data))
        return scatter(client, data, workers, **options)

    monkeypatch.setattr(distributed.Client, "scatter", noted)
    return sent


def test_tuned_repeated_splits_equal_the_local_ones_and_the_data_goes_once(remote, sample, client, sent):
    question, reports = {"models": ["ials", "mf"], "settings": {"iterations": 3}, "tune": 2, "splits": 2}, []
    remote.progress = lambda done, step: reports.append((done, step))
    assert_same(remote.compare("recommend", **question), sample.compare("recommend", **question))
    assert sorted(worker for worker, _ in sent) == sorted(client.nthreads())
    assert [copy.args[0].data.cache.root for _, copy in sent] == [None, None]
    assert any("trial 2 of 2" in step for _, step in reports)
    assert 0.9 < max(done for done, _ in reports) <= 1
    until(lambda: not holds_data(client))


def test_chains_equal_the_local_ones_from_the_command_line(remote, sample, command, sent, tmp_path):
    settings = {"chains": 3, "iterations": 10, "factors": 10}
    words = [f"--set={name}={value}" for name, value in settings.items()]
    words += ["--model=bhuf+", "--cluster", remote.cluster, "--out", tmp_path / "out.parquet"]
    assert command("geo-topic", "-w", remote.folder, *words)[0] == 0
    assert len(sent) == 2
    assert_same(remote.result(remote.runs().run[0]), sample.geo_topic(model="bhuf+", settings=settings))


def test_a_worker_s_refusal_reads_as_it_does_here(remote):
    with pytest.raises(knownfor.KnownforError, match=r"^No list has the topic fod. Did you mean food\?$"):
        remote.compare("recommend", ["ucf", "popularity"], topic="fod")


def test_the_dashboard_s_job_reports_and_its_cancel_stops_the_workers(remote, client, monkeypatch):
    monkeypatch.setenv(CLUSTER_VARIABLE, remote.cluster)
    requests = [TASK.evaluation.tested(TASK).request("mf", ENDLESS, seed) for seed in range(3)]
    job = Job.fitting(remote.folder, requests, remote.fingerprint())
    job.start()
    try:
        until(lambda: "Learning" in job.status().message and busy(client) == 2)
    finally:
        job.cancel()
    until(lambda: not busy(client) and not holds_data(client))
    assert (job.status().state, len(remote.runs())) == ("cancelled", 0)


def test_a_worker_that_is_killed_in_mid_fit_changes_nothing(remote, sample, client):
    question, killed = {"models": ["mf"], "settings": {"iterations": 500}, "splits": 3}, []

    def kill_one(done, step):
        if "Learning" in step and not killed:
            fitting = client.run(lambda dask_worker: dask_worker.active_keys and os.getpid())
            killed.append(max(pid for pid in fitting.values() if pid))
            psutil.Process(killed[0]).kill()

    remote.progress = kill_one
    assert_same(remote.compare("recommend", **question), sample.compare("recommend", **question))
    assert killed
    assert len(remote.runs()) == 4


def test_a_worker_with_other_code_is_refused_before_any_data_is_sent(remote, client, sent, tmp_path):
    other = shutil.copytree(Path(knownfor.__file__).parent, tmp_path / "other" / "knownfor")
    with (other / "core" / "wording.py").open("a") as file:
        file.write("# edited\n")
    words = [remote.cluster, "--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
    with subprocess.Popen(
        [sys.executable, "-m", "distributed.cli.dask_worker", *words],
        env=os.environ | {"PYTHONPATH": os.fspath(other.parent)},
        cwd=tmp_path,
        stderr=subprocess.DEVNULL,
    ) as stranger:
        try:
            client.wait_for_workers(3, timeout=60)
            with pytest.raises(ClusterError, match=r"has knownfor \S+, and here it is"):
                remote.compare("recommend", ["ucf", "popularity"])
        finally:
            stranger.kill()
    assert sent == []
    until(lambda: len(client.nthreads()) == 2)


def run_one(cluster):
    queue = WorkQueue(1, silent)
    queue.add(Call("one", max, print))
    cluster.run(None, queue)


def test_a_cluster_that_cannot_work_is_named():
    for address in ("127.0.0.1", "tcp://127.0.0.1:port", "http://127.0.0.1:0", "127.0.0.1:99999"):
        with pytest.raises(ClusterError, match="tcp://HOST:PORT"):
            run_one(Cluster(address))
    with pytest.raises(ClusterError, match="needs certificates"):
        run_one(Cluster("tls://127.0.0.1:0"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        deaf.listen()
        with pytest.raises(ClusterError, match="No Dask scheduler answers"):
            run_one(Cluster(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", patience=0.2))
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty, pytest.raises(ClusterError, match="no workers"):
        run_one(Cluster(empty.scheduler_address, patience=0.5))
