"""Each blend works with a signal more, or with some fewer, and nothing else has to change."""

from dataclasses import replace

import numpy as np

from knownfor.features.signals import FeatureBlock, Signal, SignalSet, write_values
from knownfor.features.walks import Walk
from knownfor.tasks.geo_topic.blend import PairBlend
from knownfor.tasks.geo_topic.blend import signals as geo_topic
from knownfor.tasks.known_for.blend import TagBlend
from knownfor.tasks.known_for.blend import signals as known_for
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.blend import signals as recommend
from knownfor.tasks.recommend.blend.sources import FirstSteps, SecondSteps


def names_in(signals, part):
    return {signal.name for signal in signals if signal.part == part}


def test_a_seventeenth_walk_is_one_more_declaration_and_counts_towards_its_part(sample_copy, monkeypatch):
    without_text = recommend.SIGNALS.without(names_in(recommend.MEASURES, "text"))
    walks = [replace(walk, part="taste") if walk.part == "text" else walk for walk in recommend.WALKS]
    walks.append(
        Signal("followed by similar curators", "text", Walk(FirstSteps.similar_curators, SecondSteps.followed))
    )
    blocks = [
        replace(block, signals=walks) if block.signals == recommend.WALKS else block for block in without_text.blocks
    ]
    monkeypatch.setattr(Blend, "signals", SignalSet(blocks))

    table = sample_copy.recommend(k=3)

    assert (table.from_text != 0).mean() > 0.5
    np.testing.assert_allclose(table.filter(like="from_").sum(axis=1), table.score, atol=1e-3)


def test_the_recommender_can_skip_walks_measures_and_a_taste(sample_copy, monkeypatch):
    skipped = names_in([*recommend.WALKS, *recommend.MEASURES], "follows") | {"fine taste"}
    monkeypatch.setattr(Blend, "signals", recommend.SIGNALS.without(skipped))
    table = sample_copy.recommend(k=3)
    assert (table.from_follows == 0).all()
    assert (table.from_taste != 0).any()


def test_known_for_can_skip_its_signals_from_friends(sample_copy, monkeypatch):
    monkeypatch.setattr(TagBlend, "signals", known_for.SIGNALS.without(names_in(known_for.TAG_SCORES, "friends")))
    table = sample_copy.known_for()
    assert (table.from_friends == 0).all()
    assert (table.from_words != 0).any()


def test_geo_topic_can_lose_a_walk_and_gain_a_mark(sample_copy, monkeypatch):
    rows_seen = []

    def is_first_tag(pairs):
        rows_seen.append(len(pairs.tag))
        return pairs.tag == 0

    fewer = geo_topic.SIGNALS.without({"sister lists"})
    added = FeatureBlock([Signal("is the first tag", "tags", is_first_tag)], write_values)
    monkeypatch.setattr(PairBlend, "signals", SignalSet([*fewer.blocks, added]))
    table = sample_copy.geo_topic()
    assert sum(rows_seen) > len(table) > 0
    assert table.score.between(0, 1).all()
