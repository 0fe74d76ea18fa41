"""Locality across topics and cities (dissertation Tables 3.2 and 3.3, Figure 3.2)."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.evaluation.curves import cumulative_shares
from knownfor.insights.locality.atlas import Atlas, summarise


def experts_by_topic(atlas: Atlas, topics: Sequence[str]) -> pd.DataFrame:
    """Each topic's experts, measured on that topic's listings alone. A topic without located curators has none."""
    tables = [atlas.experts.head(0).assign(topic="")]
    for topic in topics:
        with suppress(MissingDataError):
            tables.append(atlas.on_topic(topic).experts.assign(topic=topic))
    return pd.concat(tables, ignore_index=True)


def topic_table(experts: pd.DataFrame) -> pd.DataFrame:
    """From the most local topic to the least."""
    table = summarise(experts, "topic").join(experts.groupby("topic").curators.median().rename("median_curators"))
    return table.sort_values(["spread_miles", "entropy"]).reset_index()


def city_topic_table(experts: pd.DataFrame, cities: Sequence[str]) -> pd.DataFrame:
    table = summarise(experts[experts.metro.isin(cities)], ["metro", "topic"])
    return table.rename_axis(["city", "topic"]).reset_index()


def spread_cdfs(experts: pd.DataFrame, by: str, groups: Sequence[str]) -> pd.DataFrame:
    spreads = {group: experts.spread_miles[experts[by] == group].dropna().to_numpy() for group in groups}
    return cumulative_shares(spreads, "spread_miles", "experts")
