import os
import subprocess
import sys

import pytest

from knownfor.numeric import compiling

KERNEL = """
import numpy as np
from knownfor.numeric.compiling import kernel
from knownfor.numeric.vectors import LANES, lanes_above, load, total

@kernel
def summary(rows):
    return total(load(rows, 0, 0)), lanes_above(load(rows, 0, 0), 13)

print(*summary(np.arange(LANES, dtype=np.float32)[None]), len(summary.stats.cache_hits))
"""


@pytest.fixture
def run_kernel(tmp_path):
    (tmp_path / "install").mkdir()
    (tmp_path / "install" / "summary.py").write_text(KERNEL)

    def run_kernel(**variables):
        variables = os.environ | {"NUMBA_CACHE_DIR": os.fspath(tmp_path / "cache")} | variables
        command = [sys.executable, tmp_path / "install" / "summary.py"]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout.split()

    return run_kernel


def test_a_kernel_is_cached_without_writing_beside_its_source(run_kernel, tmp_path):
    assert run_kernel() == ["120.0", str(0b11 << 14), "0"]
    assert run_kernel()[-1] == "1"
    assert [path.name for path in (tmp_path / "install").iterdir()] == ["summary.py"]


def test_a_kernel_whose_cache_is_damaged_is_compiled_and_cached_again(run_kernel, tmp_path):
    run_kernel()
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert run_kernel() == ["120.0", str(0b11 << 14), "0"]
    assert run_kernel()[-1] == "1"


def test_vectors_need_no_wide_registers(run_kernel):
    assert run_kernel(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")[:2] == ["120.0", str(0b11 << 14)]


def test_only_kernel_folders_that_nothing_has_used_lately_are_cleared(tmp_path):
    old, recent, foreign = (tmp_path / name for name in ("kernels-" + "a" * 12, "kernels-" + "b" * 12, "kernels-mine"))
    for folder in (old, recent, foreign):
        folder.mkdir()
        (folder / "code.nbc").touch()
    for folder in (old, foreign):
        os.utime(folder, (0, 0))
    compiling.clear_unused_kernels(tmp_path)
    assert set(tmp_path.iterdir()) == {recent, foreign}
