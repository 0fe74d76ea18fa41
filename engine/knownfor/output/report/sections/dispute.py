"""A BiasWatch run in a report."""

import math
from contextlib import suppress

import pandas as pd
from markupsafe import Markup

from knownfor.core.errors import KnownforError
from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures import biaswatch as figures
from knownfor.output.figures.biaswatch import Sides
from knownfor.output.figures.columns import SCORE, Column, labelled
from knownfor.output.figures.figure import Figure, Swatch, TableFigure
from knownfor.output.figures.scales import Tick
from knownfor.output.maps.dot_maps import dot_map
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sections import conversation
from knownfor.output.report.sources import FEWEST_FOR_A_HEADLINE, PALETTE, Sources
from knownfor.output.report.svg import FULL_WIDTH, MAP_SIZE
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.labelling.shares import describe_shares
from knownfor.tasks.biaswatch.stored import accuracy_of, score_table, shares_of

_WORDS_A_SIDE = 8
_THEMES_A_SIDE = 5
_NAMES_A_SIDE = 8
_MOST_DATES = 7
_APPROACH = (
    "The users of each side's seeds start the model off, after Lu (2017, chapter 5), and the analyst's labels correct "
    "it. An author gets a side only on firm evidence. A side is an inference about a person, and is sometimes wrong."
)


def section(sources: Sources, run: Run) -> Markup:
    scores = score_table(run)[["side", "score", "posts"]]
    shares = shares_of(run)
    pro_seeds = [sources.word(seed) for seed in run.request.options["pro"]]
    anti_seeds = [sources.word(seed) for seed in run.request.options["anti"]]
    sides = Sides(pro_seeds, anti_seeds, PALETTE)
    headlines = figures.share_headlines(shares, scores.side, sides)
    body = [
        html.headline_numbers(*((own.value, f"{own.label} ({own.basis})") for own in headlines)),
        html.footnote(
            f"{counted(len(scores), 'author')} wrote {counted(scores.posts.sum(), 'post')}. {describe_shares(shares)}"
        ),
        html.side_by_side(_scores(scores, sides), _themes(sources.shown(run.table("themes")), sides)),
    ]
    if len(accuracy := accuracy_of(run)):
        body.append(html.figure(Figure("How often a side is right", figures.describe_accuracy(accuracy))))
    if sources.is_current(run):  # These need the posts that the run was fitted on.
        dispute = sources.study.dispute_of(run)
        words = sources.shown(dispute.words(_WORDS_A_SIDE))
        body.append(
            html.side_by_side(*(html.table_figure(figures.telling_words(words, side, sides)) for side in (1, -1)))
        )
        if sources.names_partisans:
            body.append(html.side_by_side(*(_partisans(sources, dispute, side, sides) for side in (1, -1))))
        body += conversation.parts(sources, dispute)
        # Without dates, places or known stances there is no such figure.
        with suppress(KnownforError):
            body.append(_timeline(sources, dispute, sides))
        with suppress(KnownforError):
            body.append(_map(sources.shown(dispute.leaning()), sides))
        with suppress(KnownforError):
            body.append(_against_known_stances(sources, dispute))
    caveats = [*sources.caveats(run), *map(sources.note, run.notes)]
    return html.section(
        sources.title(run), _headline(shares, len(scores), sides), caveats, body, methods(sources, _APPROACH, run)
    )


def _headline(shares: pd.DataFrame, authors: int, sides: Sides) -> str:
    if shares.share.isna().all() or authors < FEWEST_FOR_A_HEADLINE:
        return f"{sides.seed(1)} against {sides.seed(-1)}"
    pro, anti = (f"{row.low:.0%} to {row.high:.0%}" for row in shares.head(2).itertuples())
    return f"{pro} of authors side with {sides.seed(1)}, and {anti} with {sides.seed(-1)}"


def _scores(scores: pd.DataFrame, sides: Sides) -> Markup:
    figure = figures.score_distribution(scores, sides)
    axis = [Tick((score + 1) / 2, label) for score, label in figures.SCORE_TICKS.items()]
    chart = charts.columns(figure.bins.authors.to_numpy(), list(figure.bins.colour), axis, "Authors by score")
    return html.figure(figure, html.key(sides.key), chart)


def _themes(themes: pd.DataFrame, sides: Sides) -> Markup:
    figure = figures.leading_themes(themes, _THEMES_A_SIDE, sides)
    if not figure.labels:
        return html.NOTHING
    return html.figure(figure, html.key(figure.key), charts.bars(figure))


def _partisans(sources: Sources, dispute: Dispute, side: int, sides: Sides) -> Markup:
    table = sources.shown(dispute.partisans(side, count=_NAMES_A_SIDE)[["account_id", "handle", "score", "posts"]])
    table = labelled(table).sort_values("score", ascending=side < 0, kind="stable")
    columns = {"label": Column("Author"), "score": SCORE, "posts": Column("Posts", 0)}
    explanation = "This is inferred from their posts, and can be wrong."
    return html.table_figure(TableFigure(f"Most firmly with {sides.seed(side)}", explanation, table, columns))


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
    parts = [html.key(sides.key), chart]
    if figure.apart.values.any():
        apart = figure.apart
        parts.append(html.key([Swatch(apart.name, apart.colour)]))
        parts.append(charts.columns(apart.values, [apart.colour] * periods, axis, figure.axis_title, None, FULL_WIDTH))
    return html.figure(figure, *parts, html.footnote(" ".join(timeline.notes)))


def _map(cells: pd.DataFrame, sides: Sides) -> Markup:
    figure = figures.leaning_map(cells, sides)
    return html.map_figure(dot_map(figure, figure.cells, "authors", PALETTE, MAP_SIZE, ("pro_share", figure.scale)))


def _against_known_stances(sources: Sources, dispute: Dispute) -> Markup:
    row = sources.study.check_stance(dispute).iloc[0]
    if pd.isna(row.right):
        return html.NOTHING
    explanation = (
        f"Of those whom the model gives a side, {row.right:.0%} are on it. It finds {row.found:.0%} of the "
        f"{counted(row.accounts, 'author')} who are known to have one."
    )
    return html.figure(Figure("Against stances that the model has not seen", explanation))
