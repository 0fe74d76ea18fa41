"""A known-for run in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import TableFigure
from knownfor.output.figures.known_for import TAG_COLUMNS, calibration_check, commonest_tags
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import FEWEST_FOR_A_HEADLINE, PALETTE, Sources
from knownfor.tasks.known_for import search

_TAGS = 12
_ACCOUNTS = 10
_APPROACH = (
    "The model learns from the accounts that have tags, and then ranks the tags of every account (Lu, 2017, chapter 4)."
)
_CALIBRATION = (
    "Probabilities are calibrated on listed accounts whose listings were hidden, by isotonic regression. "
    "A tag is likely if curators gave it, or if it has at least even odds and twice the odds that it has among all "
    "tagged accounts."
)


def section(sources: Sources, run: Run) -> Markup:
    firsts = sources.shown(search.first_tags(run))
    likely = firsts[firsts.likely]
    summary = run.table("summary").iloc[0]
    body = [
        html.headline_numbers(
            (f"{len(likely):,}", f"of {counted(len(firsts), 'account')} have a likely first tag"),
            (f"{(likely.curators == 0).sum():,}", "of them are on no list"),
            (f"{summary.tags:,}", f"tags were learnt from {counted(summary.tagged_accounts, 'tagged account')}"),
        )
    ]
    if len(likely):
        tags = commonest_tags(likely, _TAGS, PALETTE)
        figures = [html.figure(tags, html.key(tags.key), charts.bars(tags))]
        if not likely.given.all():
            figures.append(html.table_figure(_not_yet_tagged(likely)))
        body.append(html.side_by_side(*figures))
    approach = f"{_APPROACH} This run has no probabilities, so only the tags that curators gave count as likely."
    if "calibration" in run.tables:
        body.append(html.table_figure(calibration_check(run.table("calibration"))))
        approach = f"{_APPROACH} {_CALIBRATION}"
    about = methods(sources, approach, run)
    return html.section(sources.title(run), _headline(likely.tag.value_counts()), sources.caveats(run), body, about)


def _headline(accounts_by_tag: pd.Series) -> str:
    leads_alone = len(accounts_by_tag) > 1 and accounts_by_tag.iloc[0] > accounts_by_tag.iloc[1]
    if leads_alone and accounts_by_tag.iloc[0] >= FEWEST_FOR_A_HEADLINE:
        return f"The model ranks “{accounts_by_tag.index[0]}” first for more accounts than any other tag"
    return "What accounts are known for"


def _not_yet_tagged(firsts: pd.DataFrame) -> TableFigure:
    predicted = search.by_probability(firsts[~firsts.given])
    return TableFigure(
        title="Predicted, but not yet tagged",
        explanation="The highest probabilities of a tag that the account lacks, with one account for each tag.",
        table=labelled(predicted.drop_duplicates("tag").head(_ACCOUNTS)),
        columns={name: TAG_COLUMNS[name] for name in ("label", "tag", "curators", "probability")},
    )
