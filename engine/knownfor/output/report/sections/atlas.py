"""The Atlas in a report."""

from dataclasses import replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core import stand_in
from knownfor.core.wording import counted, decimal, miles, short
from knownfor.insights.locality.atlas import THIN_BELOW, Atlas
from knownfor.insights.locality.by_topic import experts_by_topic, topic_table
from knownfor.output.export.content import need_coarse_grid
from knownfor.output.figures import atlas as figures
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import BarFigure, Figure, Series
from knownfor.output.figures.scales import Tick
from knownfor.output.report import charts, html
from knownfor.output.report.maps import dot_map
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import FEWEST_FOR_A_HEADLINE, PALETTE, Sources

_TOPICS = 10
_LONGEST_TOPIC = 17
_EXTREMES = 8
_LOCAL_MILES = 100
_BINS_A_DECADE = 6


def section(sources: Sources, topic: str | None, grid: float) -> Markup:
    if sources.pseudonyms:
        need_coarse_grid(grid)
    data = sources.dataset("listings")
    data.need_listings()
    atlas = Atlas(data, topic and data.listings.find_topic(topic), grid)
    if atlas.experts.empty:
        atlas = replace(atlas, min_curators=1)
    spreads = atlas.experts.spread_miles.dropna()

    body = [_headline_numbers(atlas)]
    if len(spreads):
        body.append(_map(sources, atlas))
        body.append(html.side_by_side(_spreads(spreads), _topics(sources, atlas)))
    body.append(_extremes(sources, atlas))

    on_topic = f" on {sources.word(atlas.topic)}" if atlas.topic else ""
    caveats = [stand_in.NOTE] if data.listings.stand_in else []
    headline = f"Where experts{on_topic} are listed from"
    if len(spreads) >= FEWEST_FOR_A_HEADLINE:
        headline = f"The typical expert{on_topic} is listed from {counted(round(spreads.median()), 'mile')} away"
    elif len(spreads):
        caveats.append(f"The distances rest on only {counted(len(spreads), 'located expert')}, too few to generalise.")
    approach = (
        "Spread is the median distance from an expert to the curators who list them, so an expert without a location "
        f"has none. Entropy is −Σ p log p over the cells of a {grid:g}° grid, where p is a cell's share of the "
        "expert's located curators. It also grows with their number (Lu, 2017, sections 3.3.1-3.3.3)."
    )
    return html.section("Atlas", headline, caveats, body, methods(sources, approach))


def _headline_numbers(atlas: Atlas) -> Markup:
    counts = atlas.headline
    spread = ("No spread", "since no expert has a location")
    if counts["with_spread"]:
        located = counted(counts["with_spread"], "located expert")
        spread = (miles(counts["spread_miles"]), f"is the median spread, or distance to their curators, of {located}")
    return html.headline_numbers(
        (f"{counts['experts']:,}", f"experts have at least {counted(atlas.min_curators, 'located curator')}"),
        (f"{counts['located_curators']:,}", f"of {counts['curators']:,} curators are located"),
        spread,
        (decimal(counts["entropy"]), "is the mean entropy, which is 0 if all of an expert's curators are in one place"),
    )


def _map(sources: Sources, atlas: Atlas) -> Markup:
    # The centre of a nationwide audience is the middle of the country, where it would draw a hub that is not there.
    cells = sources.shown(replace(atlas, located_only=True).cells)
    figure = figures.cell_map(cells, figures.MEASURES["Entropy"], atlas.degrees, PALETTE)
    unlocated = atlas.experts.spread_miles.isna().sum()
    if unlocated:
        left_out = f"Experts without a location, of whom there are {unlocated:,}, are left out."
        figure = replace(figure, explanation=f"{figure.explanation} {left_out}")
    return html.figure(figure, dot_map(figure.cells, "experts", figure.measure.column, figure.scale))


def _spreads(spreads: pd.Series) -> Markup:
    decades = 5 if spreads.max() > 10_000 else 4
    counts, _ = np.histogram(np.log10(spreads.clip(lower=1)), _BINS_A_DECADE * decades, (0, decades))
    axis = [Tick(0, "≤1 mi"), *(Tick(power / decades, f"{10**power:,}") for power in range(1, decades + 1))]
    title = "How far away their curators are"
    if len(spreads) >= FEWEST_FOR_A_HEADLINE:
        title = f"{(spreads <= _LOCAL_MILES).mean():.0%} are listed mostly from within {_LOCAL_MILES} miles"
    caption = Figure(title, "Experts by the median distance to their curators, on a logarithmic scale.")
    return html.figure(caption, charts.columns(counts, [PALETTE.accent] * len(counts), axis, "Experts by spread"))


def _topics(sources: Sources, atlas: Atlas) -> Markup:
    names = list(atlas.data.listings.topic_sizes.index[:_TOPICS])
    if atlas.topic and atlas.topic not in names:
        names.append(atlas.topic)
    topics = topic_table(experts_by_topic(atlas, names))
    topics = sources.shown(topics[topics.with_spread >= THIN_BELOW])
    if len(topics) < 2:
        return html.NOTHING
    figure = figures.topics_by_spread(topics)
    bars = BarFigure(
        title=figure.title,
        explanation="The largest topics' median spread in miles, with the number of experts in brackets.",
        labels=[f"{short(row.topic, _LONGEST_TOPIC)} ({row.with_spread:,})" for row in figure.table.itertuples()],
        series=[Series("Spread", PALETTE.accent, figure.table.spread_miles.to_numpy())],
        measure=figure.columns["spread_miles"],
    )
    return html.figure(bars, charts.bars(bars))


def _extremes(sources: Sources, atlas: Atlas) -> Markup:
    tables = []
    for extreme in figures.extremes(atlas, _EXTREMES):
        # Pseudonyms replace the labels and shuffle the rows.
        shown = labelled(sources.shown(extreme.table.drop(columns="label")))
        shown = shown.sort_values(extreme.sorted_by, ascending=extreme.ascending, kind="stable")
        if extreme.sorted_by != "entropy":  # Half a page has no room for both measures.
            shown = shown.drop(columns="entropy")
        tables.append(html.table_figure(replace(extreme, table=shown)))
    return html.side_by_side(*tables)
