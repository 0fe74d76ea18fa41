"""A known-for run in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import TableFigure
from knownfor.output.figures.known_for import TAG_COLUMNS, first_tags
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import FEWEST_FOR_A_HEADLINE, PALETTE, Sources

_TAGS = 12
_ACCOUNTS = 10
_APPROACH = (
    "The model learns from the accounts that have tags, and then ranks the tags of every account (Lu, 2017, "
    "chapter 4). Scores order the tags, and are not probabilities."
)


def section(sources: Sources, run: Run) -> Markup:
    firsts = sources.shown(run.table("profiles", depth=1))
    summary = run.table("summary").iloc[0]
    tags = first_tags(firsts, _TAGS, PALETTE)
    body = [
        html.headline_numbers(
            (f"{len(firsts):,}", "accounts have a profile"),
            (f"{(firsts.curators == 0).sum():,}", "of them are on no list"),
            (f"{summary.tags:,}", f"tags were learnt from {counted(summary.tagged_accounts, 'tagged account')}"),
        ),
        html.side_by_side(
            html.figure(tags, html.key(tags.key), charts.bars(tags)),
            html.table_figure(_not_yet_tagged(firsts)),
        ),
    ]
    about = methods(sources, _APPROACH, run)
    return html.section(sources.title(run), _headline(firsts.tag.value_counts()), sources.caveats(run), body, about)


def _headline(accounts_by_tag: pd.Series) -> str:
    leads_alone = len(accounts_by_tag) > 1 and accounts_by_tag.iloc[0] > accounts_by_tag.iloc[1]
    if leads_alone and accounts_by_tag.iloc[0] >= FEWEST_FOR_A_HEADLINE:
        return f"The model ranks “{accounts_by_tag.index[0]}” first for more accounts than any other tag"
    return "What accounts are known for"


def _not_yet_tagged(firsts: pd.DataFrame) -> TableFigure:
    predicted = firsts[~firsts.given].sort_values("score", ascending=False, kind="stable")
    return TableFigure(
        title="Predicted, but not yet tagged",
        explanation="The highest scores for a tag that the account lacks, with one account for each tag.",
        table=labelled(predicted.drop_duplicates("tag").head(_ACCOUNTS)),
        columns={name: TAG_COLUMNS[name] for name in ("label", "tag", "curators", "score")},
    )
