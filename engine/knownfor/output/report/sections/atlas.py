"""The Atlas in a report."""

from dataclasses import replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core import stand_in, units
from knownfor.core.wording import counted, decimal, short
from knownfor.insights.locality.atlas import WORKING_COLUMNS, Atlas
from knownfor.insights.locality.by_topic import experts_by_topic, topic_table
from knownfor.insights.locality.grids import USUAL_GRID, fitting_grid
from knownfor.insights.locality.neighbourhoods import NEAR_MILES, NEAREST_SHARE
from knownfor.insights.locality.summaries import THIN_BELOW
from knownfor.output.export.content import need_coarse_grid
from knownfor.output.figures import atlas as figures
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import BarFigure, Figure, Series
from knownfor.output.figures.scales import Tick
from knownfor.output.maps.atlas import ExpertMaps, Style
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import FEWEST_FOR_A_HEADLINE, PALETTE, Sources
from knownfor.output.report.svg import MAP_SIZE

_TOPICS = 10
_LONGEST_TOPIC = 17
_EXTREMES = 8
_LOCAL_DISTANCE = 100
_BINS_A_DECADE = 6


def section(sources: Sources, topic: str | None, grid: float | None) -> Markup:
    data = sources.dataset("listings")
    data.need_listings()
    if grid is None:
        grid = USUAL_GRID if sources.pseudonyms else fitting_grid(data)
    if sources.pseudonyms:
        need_coarse_grid(grid)
    atlas = Atlas(data, topic and data.listings.find_topic(topic), grid)
    atlas.need_measures()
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
        headline = f"The typical expert{on_topic} is listed from {units.preferred().say(spreads.median())} away"
    elif len(spreads):
        caveats.append(f"The distances rest on only {counted(len(spreads), 'located expert')}, too few to generalise.")
    approach = (
        "Locality is how much more often two of an expert's located curators are neighbours than two of all the "
        f"curators, as a share of the most that it could be. Neighbours live within {units.preferred().say(NEAR_MILES)}"
        f" or are among the nearest {NEAREST_SHARE:.0%} of the curators. "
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
        spread = (
            units.preferred().say(counts["spread_miles"]),
            f"is the median spread, or distance to their curators, of {located}",
        )
    return html.headline_numbers(
        (f"{counts['experts']:,}", f"experts have at least {counted(atlas.min_curators, 'located curator')}"),
        (f"{counts['located_curators']:,}", f"of {counts['curators']:,} curators are located"),
        spread,
        (decimal(counts["locality"]), "is the mean locality, where 0 is chance and 1 is all curators being neighbours"),
    )


def _map(sources: Sources, atlas: Atlas) -> Markup:
    # The peak of a lone expert's heat would show where they live.
    style: Style = "Cells" if sources.pseudonyms else "Heat"
    measure = figures.MEASURES["Locality" if atlas.experts.locality.count() else "Experts"]
    maps = ExpertMaps([atlas], measure, style, PALETTE)
    [drawn] = maps.drawn(maps.frame(*MAP_SIZE))
    note = "" if sources.pseudonyms else drawn.note
    return html.map_figure(replace(drawn, title=measure.title, note=note))


def _spreads(miles: pd.Series) -> Markup:
    unit = units.preferred()
    spreads = miles * unit.per_mile
    decades = 5 if spreads.max() > 10_000 else 4
    counts, _ = np.histogram(np.log10(spreads.clip(lower=1)), _BINS_A_DECADE * decades, (0, decades))
    axis = [Tick(0, f"≤1 {unit}"), *(Tick(power / decades, f"{10**power:,}") for power in range(1, decades + 1))]
    title = "How far away their curators are"
    if len(spreads) >= FEWEST_FOR_A_HEADLINE:
        title = (
            f"{(spreads <= _LOCAL_DISTANCE).mean():.0%} are listed mostly from within {_LOCAL_DISTANCE} {unit.plural}"
        )
    caption = Figure(title, "Experts by the median distance to their curators, on a logarithmic scale.")
    return html.figure(caption, charts.columns(counts, [PALETTE.accent] * len(counts), axis, "Experts by spread"))


def _topics(sources: Sources, atlas: Atlas) -> Markup:
    names = list(atlas.data.listings.topic_sizes.index[:_TOPICS])
    if atlas.topic and atlas.topic not in names:
        names.append(atlas.topic)
    topics = topic_table(experts_by_topic(atlas, names))
    topics = sources.shown(topics[(topics.experts >= THIN_BELOW) & topics.locality.notna()])
    if len(topics) < 2:
        return html.NOTHING
    figure = figures.topics_by_locality(topics)
    bars = BarFigure(
        title=figure.title,
        explanation="The largest topics' mean locality, with the number of experts in brackets.",
        labels=[f"{short(row.topic, _LONGEST_TOPIC)} ({row.experts:,})" for row in figure.table.itertuples()],
        series=[Series("Locality", PALETTE.accent, figure.table.locality.to_numpy())],
        measure=figure.columns["locality"],
    )
    return html.figure(bars, charts.bars(bars))


def _extremes(sources: Sources, atlas: Atlas) -> Markup:
    tables = []
    for extreme in figures.extremes(atlas, _EXTREMES):
        # Pseudonyms replace the labels and shuffle the rows.
        shown = labelled(sources.shown(extreme.table.drop(columns=WORKING_COLUMNS)))
        shown = shown.sort_values(extreme.sorted_by, ascending=extreme.ascending, kind="stable")
        tables.append(html.table_figure(replace(extreme, table=shown)))
    return html.side_by_side(*tables)
