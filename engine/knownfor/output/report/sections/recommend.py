"""A recommend run in a report."""

from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.recommend import most_recommended, shortlist, shortlist_parts
from knownfor.output.figures.signals import leading_signals
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods, place_name
from knownfor.output.report.sources import PALETTE, Sources
from knownfor.output.report.svg import FULL_WIDTH

_MOST_RECOMMENDED = 10
_EXAMPLE_ROWS = 5
_MOST_FOUND = 50
_ABOUT_SCORES = "Scores order one ranking, and are not probabilities."


def section(sources: Sources, run: Run) -> Markup:
    table = sources.shown(run.table("recommendations"))
    options = run.request.options
    on_topic = f" on {sources.word(options['topic'])}" if options.get("topic") else ""
    experts = counted(table.expert_id.nunique(), "expert") + on_topic
    if options.get("newcomer"):
        headline = f"{experts} near {place_name(sources, options['near'])}" if options.get("near") else experts
        body = [_found(table)]
        approach = "Accounts are ranked for someone who is not in the data, from the topic, place and examples given."
    else:
        headline = f"{experts} for {counted(table.account_id.nunique(), 'curator')} to add"
        body = [_headline_numbers(table), _overview(table), _example(table)]
        approach = "For each curator, the model ranks the accounts that they do not list yet."
    about = methods(sources, f"{approach} {_ABOUT_SCORES}", run)
    return html.section(sources.title(run), headline, sources.caveats(run), body, about)


def _found(table: pd.DataFrame) -> Markup:
    figure = shortlist(table.head(_MOST_FOUND))
    if len(table) > _MOST_FOUND:
        figure = replace(figure, explanation=f"These are the first {_MOST_FOUND}. {figure.explanation}")
    return html.table_figure(figure)


def _headline_numbers(table: pd.DataFrame) -> Markup:
    experts = table.drop_duplicates("expert_id")
    return html.headline_numbers(
        (f"{len(table):,}", f"recommendations, up to {table['rank'].max()} for each curator"),
        (f"{table.curators.median():,.0f}", "other curators already list the expert in a typical recommendation"),
        (f"{(experts.curators == 0).sum():,}", f"of the {len(experts):,} experts are on no list yet"),
    )


def _overview(table: pd.DataFrame) -> Markup:
    figures = [most_recommended(table, _MOST_RECOMMENDED, PALETTE), leading_signals(table, PALETTE)]
    return html.side_by_side(*(html.figure(figure, charts.bars(figure)) for figure in figures if figure))


def _example(table: pd.DataFrame) -> Markup:
    """For the curator whose first recommendation has the median score."""
    firsts = table.drop_duplicates("account_id").sort_values("score", kind="stable")
    curator = labelled(firsts).iloc[len(firsts) // 2]
    own = table[table.account_id == curator.account_id].head(_EXAMPLE_ROWS)
    example = html.table_figure(replace(shortlist(own), title=f"A typical shortlist, for {curator.label}"))
    parts = shortlist_parts(own, PALETTE)
    if len(parts.series) < 2:
        return example
    return example + html.figure(parts, html.key(parts.key), charts.bars(parts, FULL_WIDTH))
