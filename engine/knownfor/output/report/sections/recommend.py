"""A recommend run in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods, place_name
from knownfor.output.report.sources import Sources, labelled

_ROWS, _MOST_FOUND = 10, 50
_SIGNALS = {
    "taste": "Similar lists",
    "region": "Place",
    "topics": "Topics",
    "follows": "Follows",
    "text": "Writing",
    "popularity": "Popularity",
}
_COLUMNS = {
    "rank": ("", ",.0f"),
    "label": ("Expert", ""),
    "reason": ("Why", ""),
    "curators": ("Curators", ",.0f"),
    "score": ("Score", ".2f"),
}


def section(sources: Sources, run: Run) -> Markup:
    table, options = sources.shown(run.table("recommendations")), run.request.options
    topic = f" on {sources.word(options['topic'])}" if options.get("topic") else ""
    if options.get("newcomer"):
        near = f" near {place_name(sources, options['near'])}" if options.get("near") else ""
        headline = f"{counted(len(table), 'expert')}{topic}{near}"
        shown = labelled(table.head(_MOST_FOUND), "expert")
        basis = f"The first {len(shown)}. " * (len(shown) < len(table)) + "“Curators” is how many list each already."
        body = [html.figure("The shortlist", basis, html.table(shown, _COLUMNS))]
        approach = "Accounts are ranked for someone who is not in the data, from the topic, place and examples given."
    else:
        curators, experts = table.account_id.nunique(), table.drop_duplicates("expert_id")
        headline = f"{counted(len(experts), 'expert')}{topic} for {counted(curators, 'curator')} to add"
        body = [
            html.figures(
                (f"{len(table):,}", f"recommendations, up to {table['rank'].max()} for each curator"),
                (f"{table.curators.median():,.0f}", "curators already list the expert, in the median recommendation"),
                (f"{(experts.curators == 0).sum():,}", f"of the {len(experts):,} experts are on no list yet"),
            ),
            html.side_by_side(_most_proposed(table, experts), _signals(table)),
            _example(table),
        ]
        approach = "For each curator the model ranks the accounts that they do not list yet."
    approach += " Scores order one ranking, and are not probabilities."
    return html.section("Recommend", headline, sources.caveats(run), body, methods(sources, approach, run))


def _most_proposed(table: pd.DataFrame, experts: pd.DataFrame) -> Markup:
    counts = table.expert_id.value_counts().head(_ROWS)
    labels = labelled(experts, "expert").set_index("expert_id").label[counts.index]
    return html.figure(
        "Most often proposed",
        "The number of curators to whom each is recommended.",
        charts.bars(labels, {charts.ACCENT: counts}),
    )


def _signals(table: pd.DataFrame) -> Markup:
    parts = table[[f"from_{name}" for name in _SIGNALS if f"from_{name}" in table]].fillna(0)
    if len(parts.columns) < 2:
        return Markup()
    shares = pd.Series(parts.to_numpy().argmax(axis=1)).value_counts(normalize=True)
    labels = [_SIGNALS[name.removeprefix("from_")] for name in parts.columns[shares.index]]
    return html.figure(
        "What the recommendations rest on",
        f"The signal that adds most to the score, as a share of all {len(table):,}.",
        charts.bars(labels, {charts.ACCENT: shares}, lambda share: f"{share:.0%}" if share >= 0.005 else "<1%"),
    )


def _example(table: pd.DataFrame) -> Markup:
    firsts = table.drop_duplicates("account_id").sort_values("score", kind="stable")
    curator = labelled(firsts.iloc[[len(firsts) // 2]]).iloc[0]
    own = table[table.account_id == curator.account_id].head(5)
    return html.figure(
        f"A typical shortlist: for {curator.label}",
        "The curator whose first recommendation has the median score.",
        html.table(labelled(own, "expert"), _COLUMNS),
    )
