import numpy as np  # noqa: F401  # It loads BLAS.
from threadpoolctl import threadpool_info, threadpool_limits

from knownfor.core.blas import single_threaded_blas


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_a_fit_that_ends_leaves_the_limit_to_one_that_goes_on():
    with threadpool_limits(2, "blas"):
        before, first, second = threads(), single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        during = threads()
        second.__exit__(None, None, None)
        assert (during, threads()) == ({1}, before)
