"""The top of the report: its title, and the data, files and dates that it rests on."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted, listed, long_date
from knownfor.output.markup import tag
from knownfor.output.report import html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources
from knownfor.output.study import is_sample

_FILES_NAMED = 8
_SAMPLE = "This is the synthetic sample: its cities are real, and its accounts are invented."
_PSEUDONYMS = (
    "Accounts appear under pseudonyms, without their text, links or exact places. A well-known account may still be "
    "recognised by its rank, topic and city."
)


def masthead(sources: Sources, title: str, runs: Sequence[Run]) -> Markup:
    counts = sources.study.info()
    summary = [_contents(counts)]
    # Finding the dates loads the posts, which a report on the lists alone can do without.
    if counts["posts"] and any(_draws_on_posts(sources, run) for run in runs):
        summary.append(_post_dates(sources))
    made = f"Made by Knownfor {version('knownfor')} from data with the fingerprint {sources.version.fingerprint}."
    return tag(
        "header",
        tag("p", f"Knownfor report · {long_date(datetime.now(UTC))}", class_="kicker"),
        tag("h1", title),
        tag("p", " ".join(summary), class_="standfirst"),
        html.footnote(f"{_files(sources)} {made}".strip()),
        *_collections(sources),
        html.caveat(_SAMPLE) if is_sample(sources.study) else html.NOTHING,
        html.caveat(_PSEUDONYMS) if sources.pseudonyms else html.NOTHING,
    )


def _contents(counts: dict[str, int]) -> str:
    held = [f"{counted(counts['accounts'], 'account')} ({counts['located_accounts']:,} located)"]
    for noun in ("list", "listing", "follow", "post"):
        if counts[f"{noun}s"]:
            held.append(counted(counts[f"{noun}s"], noun))
    return f"The data has {listed(held)}."


def _draws_on_posts(sources: Sources, run: Run) -> bool:
    requirements = sources.task(run).requirements
    return run.record.stand_in or "posts" in (*requirements.needs, *requirements.gains_from)


def _post_dates(sources: Sources) -> str:
    times = pd.Series(sources.dataset("posts").posts.created_at)
    if not times.count():
        return "The posts have no dates."
    undated = times.isna().sum()
    exception = f", apart from {undated:,} without a date" if undated else ""
    return f"The posts were written {_between(times.min(), times.max())}{exception}."


def _files(sources: Sources) -> str:
    imports = sources.study.imports()[::-1]
    names = list(dict.fromkeys(file.source for past in imports for file in past.receipt.files if file.read))
    if not names:
        return ""
    if sources.pseudonyms:  # A file is often named after an account.
        origin = counted(len(names), "file")
    elif len(names) > _FILES_NAMED:
        origin = listed([*names[:_FILES_NAMED], counted(len(names) - _FILES_NAMED, "more file")])
    else:
        origin = listed(names)
    return f"Imported {_between(imports[0].imported_at, imports[-1].imported_at)} from {origin}."


def _collections(sources: Sources) -> list[Markup]:
    """The methods of each collection. Under pseudonyms its sources are not named, since they lead to accounts."""
    collections = filter(None, (past.receipt.collected for past in reversed(sources.study.imports())))
    return [methods(sources, " ".join(own.sentences(naming=not sources.pseudonyms))) for own in collections]


def _between(first: datetime, last: datetime) -> str:
    if first.date() == last.date():
        return f"on {long_date(first)}"
    return f"between {long_date(first)} and {long_date(last)}"
