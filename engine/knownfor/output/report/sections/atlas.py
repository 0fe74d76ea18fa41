"""The Atlas in a report."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core import stand_in
from knownfor.core.wording import counted, short
from knownfor.insights.locality.atlas import THIN_BELOW, Atlas
from knownfor.insights.locality.by_topic import experts_by_topic, topic_table
from knownfor.output.export.content import need_coarse_grid
from knownfor.output.report import charts, html
from knownfor.output.report.maps import Shades, dot_map
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources, labelled

_LOCAL_TO_WIDE = ("#f2d675", "#9ccb86", "#42a5a0", "#2a6f9e", "#33306e")
_TOPICS, _ENOUGH_LOCATED = 10, 100
_EXPERT_COLUMNS = {
    "label": ("Expert", ""),
    "city": ("City", ""),
    "curators": ("Curators", ",.0f"),
    "entropy": ("Entropy", ".2f"),
    "spread_miles": ("Miles", ",.0f"),
}


def section(sources: Sources, topic: str | None, grid: float) -> Markup:
    if sources.pseudonyms:
        need_coarse_grid(grid)
    data = sources.dataset("listings")
    data.need_listings()
    topic = topic and data.listings.find_topic(topic)
    atlas = Atlas(data, topic, grid)
    if atlas.experts.empty:
        atlas = Atlas(data, topic, grid, min_curators=1)
    counts, subject = atlas.headline, f"expert on {sources.word(topic)}" if topic else "expert"
    has_spread = counts["with_spread"] > 0
    headline = (
        f"The typical {subject} is listed from {counted(counts['spread_miles'], 'mile')} away"
        if has_spread
        else f"Where each {subject} is listed from"
    )
    body = [
        html.figures(
            (f"{counts['experts']:,}", f"experts with {counted(atlas.min_curators, 'located curator')} or more"),
            (f"{counts['located_curators']:,}", f"of {counts['curators']:,} curators are located"),
            (f"{counts['entropy']:.2f}", "mean entropy, in nats: low is local"),
            (f"{counts['spread_miles']:,.0f} mi", f"median spread, of {counts['with_spread']:,} located experts")
            if has_spread
            else ("No spread", "no expert has a location of its own"),
        ),
        _map(sources, atlas),
        html.side_by_side(_spreads(atlas.experts.spread_miles.dropna()), _topics(sources, atlas))
        if has_spread
        else Markup(),
        _extremes(sources, atlas),
    ]
    approach = (
        f"Entropy is −Σ p log p over the cells of a {grid:g}° grid, where p is a cell's share of an expert's distinct "
        "located curators. It also grows with their number. Spread is the median great-circle distance to them "
        "(Lu, 2017, sections 3.3.1-3.3.3). An expert without a location has no spread. "
        f"Measured on data {data.fingerprint}."
    )
    notes = [stand_in.NOTE] if data.listings.stand_in else []
    return html.section("Atlas", headline, notes, body, methods(sources, approach))


def _map(sources: Sources, atlas: Atlas) -> Markup:
    located, everyone, grid = int(atlas.headline["with_spread"]), len(atlas.experts), atlas.degrees
    # The centre of a nationwide audience is the middle of the country, where it would draw a hub that is not there.
    located_only = located >= min(_ENOUGH_LOCATED, everyone / 2)
    cells = sources.shown(replace(atlas, located_only=located_only).cells.query("experts > 0"))
    who = (
        f"The {counted(located, 'expert')} with a location of their own"
        if located_only
        else f"{everyone - located:,} of {everyone:,} experts have no location, and stand at their audience's centre"
    )
    solid = cells.experts >= THIN_BELOW
    rated = cells.entropy[solid if solid.any() else ~solid]
    low, high = np.floor(rated.quantile(0.05) * 10) / 10, rated.quantile(0.95)
    step = max(np.ceil((high - low) * 2) / 10, 0.1)
    shades = Shades(
        "Mean entropy, from local to widely known", list(low + step * np.arange(6)), _LOCAL_TO_WIDE, open_ended=True
    )
    colours = np.where(solid | (not solid.any()), shades.of(cells.entropy), "#c4c7ca")
    thin = f" Grey cells have fewer than {THIN_BELOW}, too few to judge." if solid.any() and not solid.all() else ""
    return html.figure(
        "Where experts are, and how widely they are known",
        f"{who}, by {grid:g}° cell.{thin}",
        dot_map(cells, "experts", "experts", colours, shades),
    )


def _spreads(miles: pd.Series) -> Markup:
    decades = 5 if miles.max() > 10_000 else 4
    counts, _ = np.histogram(np.log10(miles.clip(lower=1)), 6 * decades, (0, decades))
    axis = {power / decades: f"{10**power:,}" if power else "≤1" for power in range(decades + 1)}
    return html.figure(
        f"{(miles <= 100).mean():.0%} are listed mostly from within 100 miles",
        f"{counted(len(miles), 'expert')} by spread, in miles on a logarithmic scale.",
        charts.columns(counts, [charts.ACCENT] * len(counts), axis, "Experts by spread"),
    )


def _topics(sources: Sources, atlas: Atlas) -> Markup:
    largest = list(atlas.data.listings.topic_sizes.index[:_TOPICS])
    topics = topic_table(experts_by_topic(atlas, list(dict.fromkeys([*largest, *filter(None, [atlas.topic])]))))
    topics = sources.shown(topics[topics.with_spread >= THIN_BELOW])
    if len(topics) < 2:
        return Markup()
    labels = topics.topic.map(partial(short, most=17)) + topics.with_spread.map(" ({:,})".format)
    return html.figure(
        f"Of the largest topics, {topics.topic.iloc[0]} is the most local",
        "Median spread, with the number of experts in brackets.",
        charts.bars(labels, {charts.ACCENT: topics.spread_miles}, "{:,.0f} mi".format),
    )


def _extremes(sources: Sources, atlas: Atlas) -> Markup:
    *ends, needed = atlas.extremes(8)
    basis = f"Among experts with {counted(needed, 'located curator')} or more."
    by = "spread_miles" if atlas.headline["with_spread"] else "entropy"
    return html.side_by_side(
        *(
            html.figure(
                title,
                basis,
                html.table(labelled(sources.shown(end)).sort_values(by, ascending=rising), _EXPERT_COLUMNS),
            )
            for title, end, rising in zip(("Most local", "Most far-reaching"), ends, (True, False), strict=True)
        )
    )
