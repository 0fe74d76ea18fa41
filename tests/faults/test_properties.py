"""Row order, duplicates and renamed ids change nothing that they should not. Every case is seeded."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from knownfor import Workspace
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import split_listings
from knownfor.ingest.sources.walk import Upload
from knownfor.tasks.geo_topic.tensor import Tensor

LETTERS = [*"abc xyzé,;\"'\n\t|#@=\\{[", "研", "ع", "😀"]


def random_tables(rng):
    ids = np.array([f"{rng.integers(10**18, 9 * 10**18)}" for _ in range(20)] + [f"0{n}" for n in range(10)])

    def texts(count):
        return [f"t{''.join(rng.choice(LETTERS, rng.integers(12)))}{at}" for at in range(count)]

    def pairs(count, *names):
        return pd.DataFrame(rng.choice(ids, (count, 2)), columns=names).query(f"{names[0]} != {names[1]}")

    points = {"latitude": rng.uniform(30, 40, len(ids)).round(3), "longitude": rng.uniform(-9, -1, len(ids)).round(3)}
    listed = pairs(250, "curator_id", "member_id")
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(40), "h")
    return {
        "accounts": pd.DataFrame({"account_id": ids, "description": texts(len(ids)), **points}),
        "listings": listed.assign(topic=rng.choice(["food", "art", "law"], len(listed))).drop_duplicates(),
        "follows": pairs(80, "follower_id", "followee_id").drop_duplicates(),
        "posts": pd.DataFrame({"author_id": rng.choice(ids, 40), "text": texts(40), "created_at": times.astype(str)}),
    }


def as_xlsx(table):
    content = io.BytesIO()
    table.to_excel(content, index=False, engine="xlsxwriter")
    return content.getvalue()


SAVED = {
    "csv": lambda table: table.to_csv(index=False).encode(),
    "tsv": lambda table: table.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "jsonl.gz": lambda table: gzip.compress(table.to_json(orient="records", lines=True).encode()),
    "parquet": lambda table: table.to_parquet(index=False),
    "xlsx": as_xlsx,
}


def disordered(table, rng):
    repeated = pd.concat([table, table.sample(frac=0.4, random_state=rng)])
    return repeated.sample(frac=1, random_state=rng)[rng.permutation(table.columns)]


def imported(folder, *sources):
    workspace = Workspace(folder)
    workspace.import_data(*sources)
    return workspace


def named_listings(data, listings):
    ids = data.accounts.ids
    return sorted(zip(ids[listings.curator], ids[listings.member], listings.wordings[listings.wording], strict=True))


def rows_of(table):
    return sorted(table.itertuples(index=False, name=None))


def loaded(workspace):
    return workspace.dataset("listings", "follows", "posts", "profiles")


@pytest.fixture(scope="module")
def tables():
    return random_tables(np.random.default_rng(0))


@pytest.fixture(scope="module")
def tidy(tables, tmp_path_factory):
    return imported(tmp_path_factory.mktemp("tidy"), *tables.values())


@pytest.mark.parametrize(("seed", "form"), list(enumerate(SAVED)))
def test_every_reader_gives_the_rows_whatever_their_order_and_repeats(seed, form, tmp_path):
    rng = np.random.default_rng(seed)
    given = random_tables(rng)
    files = [Upload(f"{name}.{form}", SAVED[form](disordered(given[name], rng))) for name in rng.permutation([*given])]
    data = loaded(imported(tmp_path, *files))
    accounts, posts = data.accounts, data.posts
    read = zip(accounts.ids, accounts.descriptions, accounts.latitude, accounts.longitude, strict=True)
    assert list(read) == rows_of(given["accounts"])
    assert named_listings(data, data.listings) == rows_of(given["listings"])
    assert sorted(zip(*(accounts.ids[side] for side in data.follows.nonzero()), strict=True)) == rows_of(
        given["follows"]
    )
    assert sorted(zip(accounts.ids[posts.author], posts.text, strict=True)) == rows_of(given["posts"].iloc[:, :2])


def test_splits_do_not_depend_on_the_order_of_rows_or_imports(tables, tidy, tmp_path):
    rng, untidy = np.random.default_rng(1), Workspace(tmp_path)
    untidy.import_data(disordered(tables["listings"][100:], rng))
    untidy.import_data(*(disordered(table, rng) for table in tables.values()))
    both = loaded(tidy), loaded(untidy)
    for seed in range(10):
        held = [
            named_listings(data, split_listings(data.listings, 0.5, np.random.default_rng(seed))[1]) for data in both
        ]
        counts = [Tensor.of(data, 2.5).split(0.5, 0.5, np.random.default_rng(seed))[1] for data in both]
        assert held[0] == held[1] != []
        np.testing.assert_array_equal(*([*tensor.entries, tensor.count] for tensor in counts))


@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
def test_a_split_loses_nothing_leaks_nothing_and_keeps_each_curator_s_share(tidy, share):
    data = tidy.dataset("listings")
    sizes = np.diff(data.listings.pairs.indptr)
    for seed in range(20):
        kept, held = split_listings(data.listings, share, np.random.default_rng(seed))
        assert sorted(named_listings(data, kept) + named_listings(data, held)) == named_listings(data, data.listings)
        assert kept.pairs.multiply(held.pairs).sum() == 0
        assert (abs(np.diff(kept.pairs.indptr) - sizes * share) < 1).all()
        np.testing.assert_array_equal(kept.curators, data.listings.curators)


def test_renamed_ids_change_no_count_and_no_measure(tables, tidy, tmp_path):
    ids = tables["accounts"].account_id
    names = dict(zip(ids, (f"renamed {n}" for n in np.random.default_rng(2).permutation(len(ids))), strict=True))
    renamed = imported(tmp_path, *(table.replace(names) for table in tables.values()))
    assert renamed.info() == tidy.info()
    measures = ["curators", "entropy", "spread_miles"]
    before, after = (study.locality().set_index("account_id")[measures] for study in (tidy, renamed))
    pd.testing.assert_frame_equal(before.rename(names).sort_index(), after.sort_index())


@pytest.mark.parametrize("seed", range(5))
def test_ranking_metrics_follow_their_account_and_reward_a_better_order(seed):
    rng = np.random.default_rng(seed)
    hits = rng.random((60, 10)) < 0.3
    relevant, again = hits.sum(axis=1) + rng.integers(1, 4, 60), rng.integers(60, size=90)

    def figures(hits, relevant):
        return pd.DataFrame(
            metrics.at_depths(hits, relevant, (3, 10)) | {"ap": metrics.average_precision(hits, relevant)}
        )

    usual, hits_first = figures(hits, relevant), figures(np.sort(hits)[:, ::-1], relevant)
    np.testing.assert_allclose(figures(hits[again], relevant[again]), usual.iloc[again])
    assert ((usual >= 0) & (usual <= hits_first + 1e-12) & (hits_first <= 1 + 1e-12)).all(axis=None)
    np.testing.assert_allclose(usual[["precision@10", "recall@10"]], hits_first[["precision@10", "recall@10"]])


@pytest.mark.parametrize("seed", range(5))
def test_auc_counts_pairs_whatever_their_order_repeats_and_sides_names(seed):
    rng = np.random.default_rng(seed)
    scores, truth = rng.uniform(-1, 1, 50).round(1), rng.integers(-1, 2, 50)
    by_pairs = np.mean((np.sign(scores[truth > 0, None] - scores[truth < 0]) + 1) / 2)
    twice = rng.permutation(100) % 50
    cases = [(scores, truth), (scores[twice], truth[twice]), (-scores, -truth), (scores**3, truth)]
    assert [metrics.auc(*case) for case in cases] == pytest.approx([by_pairs] * 4)


def test_three_class_recall_does_not_depend_on_the_order_of_authors():
    rng = np.random.default_rng(0)
    truth = rng.integers(-1, 2, 90)
    scores, order = np.tanh(truth + rng.normal(0, 1, 90)), rng.permutation(90)
    assert metrics.three_class_recall(scores[order], truth[order]) == metrics.three_class_recall(scores, truth)
