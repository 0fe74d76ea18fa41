"""A BiasWatch run in a report."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.errors import KnownforError
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.wording import counted, short
from knownfor.output.report import charts, html
from knownfor.output.report.charts import ANTI, PRO
from knownfor.output.report.maps import Shades, dot_map
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources, labelled
from knownfor.tasks.biaswatch import known_stances
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.workspace.stances import stances_on

_ROWS, _BINS = 8, 40
_LEANS = (ANTI, "#e9b877", "#d9d7d0", "#7dbcc2", PRO)
_COLOURS = {1: PRO, -1: ANTI}


def section(sources: Sources, run: Run) -> Markup:
    scores, themes = sources.shown(run.table("scores")), sources.shown(run.table("themes"))
    options = run.request.options
    names = {side: "#" + sources.word(options[name][0]) for side, name in ((1, "pro"), (-1, "anti"))}
    side = np.sign(scores.score.fillna(0))
    sizes = {sign: int((side == sign).sum()) for sign in (1, -1, 0)}
    larger = 1 if sizes[1] >= sizes[-1] else -1
    key = html.key([(f"Side of {names[sign]}", _COLOURS[sign]) for sign in names])
    body = [
        html.figures(
            *((f"{sizes[sign]:,}", f"authors on the side of {names[sign]}") for sign in names),
            (f"{sizes[0]:,}", "undetermined, for lack of evidence"),
            (f"{scores.posts.sum():,}", f"posts, by {counted(len(scores), 'author')}"),
        ),
        html.side_by_side(_scores(scores.score.dropna(), key), _themes(themes, key)),
    ]
    if sources.is_current(run):  # These need the posts that the run was fitted on.
        dispute = sources.study.dispute_of(run)
        body += [
            _if_possible(lambda: _timeline(sources, dispute, key)),
            _if_possible(lambda: _map(sources.shown(dispute.leaning()), names[1])),
            _if_possible(lambda: _accuracy(sources, dispute)),
        ]
    body.append(html.side_by_side(*(_voices(scores[side == sign], names[sign]) for sign in names)))
    approach = (
        "Authors who use only one side's hashtags anchor that side, and the model scores every author from −1 to 1 "
        "(Lu, 2017, chapter 5). A side is an inference about a person, and is sometimes wrong."
    )
    more, fewer = (sizes[sign] / max(len(scores), 1) for sign in (larger, -larger))
    headline = f"{more:.0%} of authors lean to {names[larger]}, {fewer:.0%} to {names[-larger]}"
    return html.section("BiasWatch", headline, sources.caveats(run), body, methods(sources, approach, run))


def _if_possible(draw: Callable[[], Markup]) -> Markup:
    """Without dates, places or known stances there is no such figure."""
    try:
        return draw()
    except KnownforError:
        return Markup()


def _scores(scores: pd.Series, key: Markup) -> Markup:
    counts, _ = np.histogram(scores, _BINS, (-1, 1))
    axis = {0: "−1", 0.25: "−0.5", 0.5: "0", 0.75: "0.5", 1: "1"}
    chart = charts.columns(counts, [ANTI] * (_BINS // 2) + [PRO] * (_BINS // 2), axis, "Authors by score")
    return html.figure("How firmly authors lean", f"The {len(scores):,} authors who have a side, by score.", key, chart)


def _themes(themes: pd.DataFrame, key: Markup) -> Markup:
    top = pd.concat([themes[themes.side == side].nlargest(5, "authors") for side in (1, -1)])
    chart = charts.bars("#" + top.hashtag, {PRO: top.pro_authors, ANTI: top.anti_authors})
    return html.figure("Each side's leading hashtags", "The authors who used each, by their side.", key, chart)


def _timeline(sources: Sources, dispute: Dispute, key: Markup) -> Markup:
    timeline = dispute.timeline()
    volumes = sources.shown(timeline.volumes)
    if len(volumes) < 2:
        return Markup()
    form = "%b %Y" if timeline.by == "month" else "%d %b %Y"
    every = -(-len(volumes) // 7)
    marked = range(every // 2, len(volumes), every)
    axis = {(at + 0.45) / len(volumes): volumes.period[at].strftime(form).lstrip("0") for at in marked}
    pro, anti = volumes.pro.to_numpy(), volumes.anti.to_numpy()
    chart = charts.columns(pro, [PRO] * len(pro), axis, "Posts over time", anti, charts.FULL)
    return html.figure(
        "When each side spoke", f"Posts by {timeline.by}, counted for their author's side. Days are UTC.", key, chart
    )


def _map(cells: pd.DataFrame, pro: str) -> Markup:
    shades = Shades(f"Share on the side of {short(pro)}", (0, 0.3, 0.45, 0.55, 0.7, 1), _LEANS, ".0%")
    return html.figure(
        "Which way each place leans",
        f"The {cells.authors.sum():,} located authors who have a side, by 1° cell. Small dots rest on few people.",
        dot_map(cells, "authors", "authors", shades.of(cells.pro_share), shades),
    )


def _accuracy(sources: Sources, dispute: Dispute) -> Markup:
    known = sources.study.stances()
    topics = list(known.topic.unique())
    stances = stances_on(known, known_stances.label_topic(dispute, topics) if len(topics) > 1 else None)
    row = known_stances.compare_models(dispute, {"": dispute.run}, stances).frame(COMPARISON_TABLE).iloc[0]
    return html.figure(
        f"The side is right for {row.accuracy:.1%} of the {counted(row.accounts, 'author')} whose side is known",
        f"The 95% interval is {row.accuracy_low:.1%} to {row.accuracy_high:.1%}. Putting everyone on the larger side "
        f"would score {row.majority:.1%}.",
    )


def _voices(authors: pd.DataFrame, name: str) -> Markup:
    if authors.empty:
        return Markup()
    reposted = authors.reposted_by.any()
    leading = authors.sort_values(["reposted_by", "score"], key=np.abs, ascending=False).head(_ROWS)
    columns = {
        "label": ("Author", ""),
        "reposted_by": ("Reposters", ",.0f"),
        "posts": ("Posts", ",.0f"),
        "score": ("Score", ".2f"),
    }
    table = html.table(labelled(leading if reposted else leading.drop(columns="reposted_by")), columns)
    title = "Most reposted" if reposted else "Firmest"
    return html.figure(f"{title}: side of {name}", f"Of {counted(len(authors), 'author')}.", table)
