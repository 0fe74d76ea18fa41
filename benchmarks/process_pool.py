"""Knownfor's helper process beside a loky worker: the cost of handing over the data, and what a cancelled fit leaves.

pip install ".[peers]"
python benchmarks/process_pool.py
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from knownfor.core.progress import Progress, silent
from knownfor.core.work_queue import Call, WorkQueue
from knownfor.running.executors.helper import Helper, pickled_apart

MEGABYTES = 800
ROUNDS = 3
GRACE_SECONDS = 3
_shared = np.zeros(0)


def keep(shared: np.ndarray) -> None:
    import knownfor.running.registry  # noqa: F401  As Knownfor's helper does.

    global _shared
    _shared = shared


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def worker_peak(shared: np.ndarray | None = None, progress: Progress = silent) -> float:
    """Linux carries `ru_maxrss` over from the parent, so a worker reads its own peak."""
    with Path("/proc/self/status").open(encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def long_fit(shared: np.ndarray | None = None, progress: Progress = silent) -> None:
    time.sleep(60)


def measure(pool: str) -> None:
    """Prints the seconds to a first answer and both processes' peaks, and then waits in a long fit to be killed."""
    from process_pool import keep, long_fit, worker_peak  # By their module's name, which a worker can import.

    shared = np.ones(MEGABYTES * 2**17)
    started = time.perf_counter()
    if pool == "loky":
        from loky import ProcessPoolExecutor

        executor = ProcessPoolExecutor(1, initializer=keep, initargs=(shared,))
        peaks = [executor.submit(worker_peak).result()]
        executor.submit(long_fit)
    else:
        peaks = []
        queue = WorkQueue(2, silent)
        queue.add(Call("peak", worker_peak, peaks.append))
        queue.add(Call("fit", long_fit, print))
        Helper(pickled_apart(shared), queue)
        while not peaks:
            queue.deliver()
            time.sleep(0.005)
    print(time.perf_counter() - started, peak_megabytes(), peaks[0], flush=True)
    time.sleep(60)


def one_round(pool: str) -> list[float]:
    with subprocess.Popen([sys.executable, __file__, pool], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        assert run.stdout
        figures = [float(word) for word in run.stdout.readline().split()]
        children = psutil.Process(run.pid).children()
        run.kill()  # As Cancel does in the dashboard.
    time.sleep(GRACE_SECONDS)
    left = [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
    held = sum(child.memory_info().rss for child in left) / 2**20
    for child in left:
        child.kill()
    return [*figures, held]


def main() -> None:
    pools = ("knownfor", "loky")
    rounds = [{pool: one_round(pool) for pool in pools} for _ in range(ROUNDS)]
    print(f"With {MEGABYTES} MB of data: seconds to a first answer, parent's MB, worker's MB, MB held after a cancel")
    for pool in pools:
        print(pool, *(f"{median(values):,.1f}" for values in zip(*(own[pool] for own in rounds), strict=True)))


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(sys.argv[1])
    else:
        main()
