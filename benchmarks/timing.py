"""Side-by-side timing. Single runs vary a lot, so contenders take turns and only medians are compared."""

import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable
from statistics import median


class RefusalError(RuntimeError):
    """Knownfor declined, as when the data lacks what a feature needs."""


def medians(contenders: dict[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Seconds for each contender."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, work in contenders.items():
            started = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(times) for name, times in seconds.items()}


def print_machine() -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")


def report(work: str, seconds: dict[str, float]) -> None:
    """The peer comes first."""
    peer = next(iter(seconds.values()))
    for name, taken in seconds.items():
        print(f"{work:28} {name:9} {taken:8.4f} s {peer / taken:5.1f}x")


def whole_process(*command: object) -> tuple[float, float, str]:
    """Runs a command to its end: its seconds, its peak memory in GB, and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        if status:
            printed = output.read().strip()
            last_line = printed.rpartition("\n")[2]
            if last_line.startswith("Error: "):
                raise RefusalError(last_line)
            raise RuntimeError(f"{command} failed: {printed[-2000:]}")
        return seconds, usage.ru_maxrss / 2**20, output.read()
