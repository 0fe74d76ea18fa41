import numpy as np
import pytest
from scipy import sparse

from builders import dataset, follows, posts
from knownfor.features.follows import FollowGraph
from knownfor.features.places import PlaceIndex, mean_places, nearness
from knownfor.features.selection import commonest, most_shared
from knownfor.features.similarity import TextVectors
from knownfor.geo.distance import unit_vectors

# Dallas, Fort Worth, Paris and an account without a place.
PLACES = unit_vectors([32.78, 32.75, 48.86, np.nan], [-96.8, -97.33, 2.35, np.nan])


def links(data, matrix):
    ids = data.accounts.ids
    return {ids[row] + ids[column] for row, column in zip(*matrix.nonzero(), strict=True)}


def test_steps_run_the_way_that_their_names_say():
    data = dataset(follows(("a", "b"), ("b", "a"), ("a", "c")), posts(("d", "hello", None, "c")))
    graph = FollowGraph.of(data, most_links=10)
    assert links(data, graph.to_followed) == {"ab", "ba", "ac"}
    assert links(data, graph.to_followers) == {"ab", "ba", "ca"}
    assert links(data, graph.to_mutual) == {"ab", "ba"}
    assert links(data, graph.ties) == {"ab", "ba", "ac", "ca"}
    assert links(data, FollowGraph.with_reposts(data, 10).damped_followers) == {"ab", "ba", "ca", "cd"}


def test_a_bounded_step_drops_the_link_to_a_hub():
    data = dataset(follows(("a", "h"), ("b", "h"), ("c", "h"), ("a", "z")))
    assert links(data, FollowGraph.of(data, most_links=1).damped_followed) == {"az", "bh", "ch"}


def test_nearest_accounts_leave_out_the_excluded_the_distant_and_the_unlocated():
    index = PlaceIndex(PLACES, np.arange(4))
    themselves = sparse.eye_array(4, format="csr")
    weights = index.nearest(PLACES, 10, themselves).toarray()
    assert weights[0, 1] > weights[0, 2] > 0
    assert not weights.diagonal().any()
    assert not weights[3].any()
    assert not weights[:, 3].any()
    assert list(index.nearest(PLACES, 10, themselves, within_miles=100).toarray()[0] > 0) == [False, True, False, False]


def test_nearness_falls_with_distance_and_is_zero_without_a_place():
    lists_paris = sparse.csr_array(np.array([[0, 0, 1, 1]], np.float32))
    known_in_dallas = mean_places(sparse.csr_array(np.array([[0, 0, 0, 0]] * 3 + [[1, 0, 0, 1]])), PLACES)

    near = nearness(
        np.zeros(4, np.int32), np.arange(4, dtype=np.int32), PLACES[:1], lists_paris, PLACES, known_in_dallas
    )

    assert 1 == near.to_home[0] > near.to_home[1] > near.to_home[2] > near.to_home[3] == 0
    assert near.to_audience == pytest.approx([0, 0, 0, 1])
    assert near.to_nearest_member[2] == 1 > near.to_nearest_member[0] > 0
    assert near.members_around == pytest.approx([0, 0, 1, 0], abs=1e-3)


def test_text_neighbours_share_words():
    texts = {"a": "sourdough rye", "b": "sourdough loaf", "c": "kayak river", "d": "kayak paddle", "e": "unrelated"}
    data = dataset(posts(*((author, f"{text} {text}") for author, text in texts.items())))
    assert links(data, TextVectors.of_posts(data, 10).neighbours(3)) == {"ab", "ba", "cd", "dc"}


def test_without_posts_nobody_writes_alike():
    data = dataset(follows(("a", "b")))
    assert TextVectors.of_posts(data, 10).neighbours(3).toarray().tolist() == [[0, 0], [0, 0]]


def test_the_commonest_come_in_order_of_position():
    counts = np.array([2, 0, 9, 1, 2])
    assert list(commonest(counts, 2)) == [0, 2]
    assert list(commonest(counts, 9)) == [0, 2, 3, 4]
    assert list(most_shared(counts, 9)) == [0, 2, 4]
