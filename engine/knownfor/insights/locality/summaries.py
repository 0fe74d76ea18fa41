"""Summing up an expert in words, and groups of experts in figures."""

import pandas as pd

THIN_BELOW = 3
"""A group with fewer experts than this is too thin to trust."""
_HALF_WEIGHT_CURATORS = 5


def evidence(experts: pd.DataFrame) -> pd.Series:
    """What each expert counts for in a mean: nothing with one located curator, half with five, and at most 1."""
    others = (experts.curators - 1).clip(lower=0)
    return others / (others + _HALF_WEIGHT_CURATORS - 1)


def summarise(experts: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """Each group's mean entropy and median spread (dissertation Tables 3.2 and 3.3), and its weighted mean locality."""
    weight = evidence(experts).where(experts.locality.notna(), 0)
    groups = experts.assign(weight=weight, weighted=weight * experts.locality).groupby(by, sort=False)
    table = groups.agg(
        experts=("entropy", "size"),
        entropy=("entropy", "mean"),
        with_spread=("spread_miles", "count"),
        spread_miles=("spread_miles", "median"),
    )
    return table.assign(locality=groups.weighted.sum(min_count=1) / groups.weight.sum())


def describe_near_pairs(expert: pd.Series) -> str:
    return (
        f"Two of its {expert.curators:,} located curators are neighbours {expert.near_pairs:.0%} of the time, "
        f"against {expert.near_pairs_by_chance:.0%} by chance."
    )


def describe_interval(expert: pd.Series) -> str:
    """Such as "0.31 (95% interval: 0.02 to 0.78)"."""
    text = f"{expert.locality:z.2f} (95% interval: {expert.locality_low:z.2f} to {expert.locality_high:z.2f})"
    return text.replace("-", "−")
