"""Communities: finding them, their picture, and their use as a filter or a seed."""

from itertools import combinations

import networkx
import numpy as np
import pandas as pd
import pytest

from knownfor import KnownforError
from knownfor.features.modularity import louvain, modularity
from talk import imported, talk


def ties():
    """Everyone is tied to their subject's first author and to three others on it. Two ties cross."""
    rng = np.random.default_rng(0)
    pairs = [(f"{own}{at}", f"{own}{to}") for own in "bfs" for at in range(20) for to in [0, *rng.integers(20, size=3)]]
    return pd.DataFrame([*pairs, ("b1", "f1"), ("f2", "s2")], columns=["source", "target"])


NETWORKS = {
    "reposts": pd.DataFrame({"author_id": ties().source, "text": "", "repost_of_author_id": ties().target}),
    "mentions": pd.DataFrame({"author_id": ties().source, "text": "@" + ties().target}),
    "follows": ties().set_axis(["follower_id", "followee_id"], axis=1),
}


def with_network(workspace, network="reposts"):
    ids = talk().author_id.unique()
    return imported(workspace, talk(), NETWORKS[network], pd.DataFrame({"account_id": ids, "handle": ids}))


def test_louvain_is_as_good_as_networkx():
    graph = networkx.les_miserables_graph()
    network = networkx.to_scipy_sparse_array(graph, dtype=np.float32)
    group = louvain(network, np.random.default_rng(0))
    parts = [set(np.array(graph.nodes)[group == number]) for number in np.unique(group)]
    assert modularity(network, group) == pytest.approx(networkx.community.modularity(graph, parts), abs=1e-5)
    best = networkx.community.modularity(graph, networkx.community.louvain_communities(graph, seed=0))
    assert modularity(network, group) > best - 0.01


@pytest.mark.parametrize("network", NETWORKS)
def test_three_groups_are_found_with_their_leaders_and_themes(workspace, network):
    groups = with_network(workspace, network).conversation().communities
    assert f"network of {network} has 3" in groups.summary
    members = groups.members()
    assert members.groupby("community").account_id.agg(lambda ids: len({own[0] for own in ids})).tolist() == [1, 1, 1]
    assert sorted(groups.table.leader) == ["b0", "f0", "s0"]
    assert groups.theme_shares().theme.nunique() == len(groups.theme_shares()) == 3

    discs, dots, _ = groups.picture
    for first, second in combinations(discs.itertuples(), 2):
        assert np.hypot(first.x - second.x, first.y - second.y) > first.radius + second.radius
    placed = dots.merge(discs, on="community", suffixes=("", "_disc"))
    assert (np.hypot(placed.x - placed.x_disc, placed.y - placed.y_disc) < placed.radius).all()


def test_a_crowd_without_parts_is_one_community(workspace):
    ends = np.random.default_rng(0).integers(300, size=(2, 1800)).astype(str)
    study = imported(workspace, pd.DataFrame({"author_id": ends[0], "text": "hello", "repost_of_author_id": ends[1]}))
    assert "does not fall into separate" in study.conversation().communities.summary


def test_a_community_is_a_filter_and_a_seed_and_is_exported(workspace, tmp_path):
    study = with_network(workspace)
    chosen = study.post_themes(study.conversation(communities="@f7"))
    assert set(chosen.account_id) == {f"f{at}" for at in range(20)}

    dispute = study.dispute("community:@b3", "Community: f0")
    table = study.conversation(dispute).communities.table.set_index("leader")
    assert (table.pro["b0"], table.anti["f0"]) == (20, 20)
    assert "Who the groups are" in study.report()
    assert "b0" not in study.export(table.reset_index(), pseudonyms=True).to_csv()

    study.export("repost-network", tmp_path / "network.gexf")
    community = networkx.get_node_attributes(networkx.read_gexf(tmp_path / "network.gexf"), "community")
    assert {own: community[own] for own in table.index} == table.community.to_dict()


def test_without_a_network_it_says_what_is_needed(workspace):
    with pytest.raises(KnownforError, match="reposts, mentions or follows"):
        imported(workspace, talk()).themes(communities="b0")
