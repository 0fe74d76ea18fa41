import pandas as pd
import pytest

from knownfor.synthetic.world import generate


def test_a_seed_fixes_the_world():
    first, again, other = (generate(200, 900, 300, seed) for seed in (1, 1, 2))
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, again[name])
        assert not table.equals(other[name])


@pytest.mark.parametrize("size", [(20, 1, 1), (5000, 40_000, 9000)])
def test_a_world_of_any_size_imports_whole(workspace, size):
    tables = {name: table for name, table in generate(*size).items() if len(table)}
    assert all(file.loaded == file.read for file in workspace.import_data(*tables.values()).files)
    assert workspace.info()["accounts"] == size[0]
    assert tables["accounts"].handle.is_unique


def test_popularity_has_a_heavy_tail_and_most_authors_are_quiet():
    tables = generate()
    listed, wrote = tables["listings"].member_id.value_counts(), tables["posts"].author_id.value_counts()
    assert listed.max() > 8 * listed.median()
    assert wrote.median() <= 2 < 30 < wrote.max()
