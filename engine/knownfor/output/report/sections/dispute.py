"""A BiasWatch run in a report."""

import math
from contextlib import suppress

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.errors import KnownforError
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.wording import counted
from knownfor.output.figures import biaswatch as figures
from knownfor.output.figures.biaswatch import Sides
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import Figure, TableFigure
from knownfor.output.figures.scales import Tick
from knownfor.output.report import charts, html
from knownfor.output.report.maps import dot_map
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import PALETTE, Sources
from knownfor.output.report.svg import FULL_WIDTH
from knownfor.tasks.biaswatch import known_stances
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.workspace.stances import stances_on

_AUTHORS_A_SIDE = 8
_THEMES_A_SIDE = 5
_MOST_DATES = 7
_APPROACH = (
    "Authors who use only one side's hashtags anchor that side, and the model scores every author from −1 to 1 "
    "(Lu, 2017, chapter 5). A side is an inference about a person, and is sometimes wrong."
)


def section(sources: Sources, run: Run) -> Markup:
    scores = sources.shown(run.table("scores"))
    themes = sources.shown(run.table("themes"))
    pro_seeds = [sources.word(seed) for seed in run.request.options["pro"]]
    anti_seeds = [sources.word(seed) for seed in run.request.options["anti"]]
    sides = Sides(pro_seeds, anti_seeds, PALETTE)
    side_of_author = np.sign(scores.score.fillna(0))
    authors = {side: scores[side_of_author == side] for side in (1, -1, 0)}
    body = [
        html.headline_numbers(
            *((f"{len(authors[side]):,}", f"authors on the side of {sides.hashtag(side)}") for side in (1, -1)),
            (f"{len(authors[0]):,}", "undetermined, for lack of evidence"),
            (f"{scores.posts.sum():,}", f"posts, by {counted(len(scores), 'author')}"),
        ),
        html.side_by_side(_scores(scores.score, sides), _themes(themes, sides)),
    ]
    if sources.is_current(run):  # These need the posts that the run was fitted on.
        dispute = sources.study.dispute_of(run)
        # Without dates, places or known stances there is no such figure.
        with suppress(KnownforError):
            body.append(_timeline(sources, dispute, sides))
        with suppress(KnownforError):
            body.append(_map(sources.shown(dispute.leaning()), sides))
        with suppress(KnownforError):
            body.append(_accuracy(sources, dispute))
    body.append(html.side_by_side(*(_leading_authors(authors[side], sides.hashtag(side)) for side in (1, -1))))

    shares = {side: len(authors[side]) / max(len(scores), 1) for side in (1, -1)}
    larger = 1 if shares[1] >= shares[-1] else -1
    headline = (
        f"{shares[larger]:.0%} of authors lean to {sides.hashtag(larger)}, "
        f"{shares[-larger]:.0%} to {sides.hashtag(-larger)}"
    )
    return html.section(sources.title(run), headline, sources.caveats(run), body, methods(sources, _APPROACH, run))


def _scores(scores: pd.Series, sides: Sides) -> Markup:
    figure = figures.score_distribution(scores, sides)
    axis = [Tick((score + 1) / 2, label) for score, label in figures.SCORE_TICKS.items()]
    chart = charts.columns(figure.bins.authors.to_numpy(), list(figure.bins.colour), axis, "Authors by score")
    return html.figure(figure, html.key(sides.key), chart)


def _themes(themes: pd.DataFrame, sides: Sides) -> Markup:
    figure = figures.leading_themes(themes, _THEMES_A_SIDE, sides)
    return html.figure(figure, html.key(figure.key), charts.bars(figure))


def _timeline(sources: Sources, dispute: Dispute, sides: Sides) -> Markup:
    timeline = dispute.timeline()
    figure = figures.posts_over_time(sources.shown(timeline.volumes), timeline.by, sides)
    periods = len(figure.periods)
    if periods < 2:
        return html.NOTHING
    every = math.ceil(periods / _MOST_DATES)
    dates = figure.periods.dt.strftime(figure.date_format).str.lstrip("0")
    axis = [Tick((at + 0.5) / periods, dates.iloc[at]) for at in range(every // 2, periods, every)]
    colours = [figure.above.colour] * periods
    chart = charts.columns(figure.above.values, colours, axis, figure.axis_title, figure.below, FULL_WIDTH)
    return html.figure(figure, html.key(sides.key), chart)


def _map(cells: pd.DataFrame, sides: Sides) -> Markup:
    figure = figures.leaning_map(cells, sides)
    return html.figure(figure, dot_map(figure.cells, "authors", "pro_share", figure.scale))


def _accuracy(sources: Sources, dispute: Dispute) -> Markup:
    known = sources.study.stances()
    topics = list(known.topic.unique())
    stances = stances_on(known, known_stances.label_topic(dispute, topics) if len(topics) > 1 else None)
    row = known_stances.compare_models(dispute, {"": dispute.run}, stances).frame(COMPARISON_TABLE).iloc[0]
    title = f"The side is right for {row.accuracy:.1%} of the {counted(row.accounts, 'author')} whose side is known"
    explanation = (
        f"The 95% interval is {row.accuracy_low:.1%} to {row.accuracy_high:.1%}. Putting everyone on the larger side "
        f"would score {row.majority:.1%}."
    )
    return html.figure(Figure(title, explanation))


def _leading_authors(authors: pd.DataFrame, hashtag: str) -> Markup:
    leading = authors.sort_values(["reposted_by", "score"], key=np.abs, ascending=False).head(_AUTHORS_A_SIDE)
    title = f"Most reposted on the side of {hashtag}"
    if not authors.reposted_by.any():
        title = f"Firmest on the side of {hashtag}"
        leading = leading.drop(columns="reposted_by")
    explanation = f"The side has {counted(len(authors), 'author')}."
    return html.table_figure(TableFigure(title, explanation, labelled(leading), figures.AUTHOR_COLUMNS))
