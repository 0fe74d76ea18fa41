import time

import numpy as np

from builders import listings, posts
from knownfor.data.cache import ArrayCache


def refuse():
    raise AssertionError("It was computed again.")


def test_cheap_arrays_make_room_and_a_costly_one_stays(tmp_path):
    def costly():
        time.sleep(0.2)
        return {"x": np.ones(1000)}

    cache = ArrayCache(tmp_path, room=40_000)
    cache.about("model").arrays("fit", costly)
    for question in range(12):
        cache.about(question).arrays("answer", lambda: {"x": np.zeros(1000)})
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.npz")) <= 40_000
    assert list(cache.about("model").arrays("fit", refuse)) == ["x"]
    assert cache.about(11).arrays("answer", refuse)
    assert cache.about(0).arrays("answer", dict) == {}


def test_the_arrays_of_data_that_is_gone_go_too(workspace):
    workspace.import_data(posts(("ann", "one #tag")))
    workspace.hashtags()
    assert list(workspace.folder.glob("cache/**/*.npz"))
    workspace.undo()
    assert not list(workspace.folder.glob("cache/**/*.npz"))


def test_listings_have_one_digest_in_any_order(workspace):
    workspace.import_data(listings(("a", "x", "food"), ("b", "y", "food"), ("a", "y", "news")))
    found = workspace.dataset("listings").listings
    assert found.select(np.array([2, 0, 1])).digest == found.digest
    assert found.select(np.array([0, 1])).digest != found.select(np.array([0, 2])).digest
