"""Locality across topics and cities (dissertation Tables 3.2 and 3.3, Figure 3.2)."""

from collections.abc import Sequence

import pandas as pd

from knownfor.evaluation.curves import cumulative_shares
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.summaries import THIN_BELOW, summarise


def experts_by_topic(atlas: Atlas, topics: Sequence[str]) -> pd.DataFrame:
    """Each topic's experts, measured on that topic's listings alone. A topic without located curators has none."""
    atlases = [atlas.on_topic(topic) for topic in topics]
    tables = [one.experts.assign(topic=one.topic) for one in atlases if one.is_measured]
    return pd.concat([atlas.experts.head(0).assign(topic=""), *tables], ignore_index=True)


def topic_table(experts: pd.DataFrame) -> pd.DataFrame:
    """From the most local topic to the least."""
    table = summarise(experts, "topic").join(experts.groupby("topic").curators.median().rename("median_curators"))
    return table.sort_values("locality", ascending=False, kind="stable").reset_index()


def contrasting_topics(atlas: Atlas, among: Sequence[str]) -> tuple[str, str]:
    """The most local and the least local of two or more topics."""
    table = topic_table(experts_by_topic(atlas, among))
    measured = list(table.topic[table.locality.notna() & (table.experts >= THIN_BELOW)])
    return (measured[0], measured[-1]) if len(measured) > 1 else (among[0], among[1])


def city_topic_table(experts: pd.DataFrame, cities: Sequence[str]) -> pd.DataFrame:
    table = summarise(experts[experts.metro.isin(cities)], ["metro", "topic"])
    return table.rename_axis(["city", "topic"]).reset_index()


def spread_cdfs(experts: pd.DataFrame, by: str, groups: Sequence[str]) -> pd.DataFrame:
    spreads = {group: experts.spread_miles[experts[by] == group].dropna().to_numpy() for group in groups}
    return cumulative_shares(spreads, "spread_miles", "experts")
