"""The whole report: which results go in, in what order, and what stands around them."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files

import pyarrow.parquet as pq
from markupsafe import Markup

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.run import Run
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.output.report import html
from knownfor.output.report.html import tag
from knownfor.output.report.methods import REFERENCES
from knownfor.output.report.sections import atlas, dispute, geo_topic, known_for, leaderboard, recommend
from knownfor.output.report.sources import Sources
from knownfor.output.study import Study
from knownfor.running.registry import main_table
from knownfor.workspace.named_workspaces import data_folder

ATLAS = "atlas"
USUAL_TITLE = "Who is known where, and for what"
_SECTIONS: dict[str, Callable[[Sources, Run], Markup]] = {
    "recommend": recommend.section,
    "biaswatch": dispute.section,
    "known-for": known_for.section,
    "geo-topic": geo_topic.section,
}
# Whatever the page held, the browser would neither run nor fetch it.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PSEUDONYMS = (
    "Accounts appear under pseudonyms, without their text, links or exact places. A well-known account may still be "
    "recognised by its rank, topic and city."
)
_CREDITS = "City names are from GeoNames (CC BY 4.0), and outlines from Natural Earth and the US Census Bureau."


def usual_runs(study: Study) -> list[Run]:
    return [run for run in study.current_runs() if _has_rows(run)]


def _has_rows(run: Run) -> bool:
    return bool(pq.read_metadata(run.folder / f"{main_table(run.request)}.parquet").num_rows)


def build(
    study: Study,
    results: Sequence[str] | None,
    topic: str | None,
    grid: float,
    title: str | None,
    pseudonyms: Pseudonyms | None,
) -> str:
    sources = Sources(study, pseudonyms)
    sections = list(_sections(sources, results, topic, grid))
    if not sections:
        raise MissingDataError(
            "There is nothing to report: the Atlas needs listings by located curators, and no saved run is current. "
            "Run an analysis first, or choose an older run."
        )
    title, body = title or USUAL_TITLE, html.joined(sections)
    head = html.joined(
        [
            Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
            Markup(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><link rel="icon" href="data:,">'),
            tag("title", title),
            tag("style", Markup(files("knownfor.output.report").joinpath("style.css").read_text(encoding="utf-8"))),
        ]
    )
    cited = [tag("p", reference) for short, reference in REFERENCES.items() if short in body]
    footer = tag("footer", tag("h3", "Sources"), *cited, tag("p", _CREDITS))
    page = tag("html", tag("head", head), tag("body", _masthead(sources, title), body, footer), lang="en")
    return f"<!doctype html>\n{page}\n"


def _sections(sources: Sources, results: Sequence[str] | None, topic: str | None, grid: float) -> Iterator[Markup]:
    names = list(dict.fromkeys(name.strip().lower() for name in results or []))
    runs = [sources.study.run(name) for name in names if name != ATLAS]
    if results is None:
        runs = usual_runs(sources.study)
    if results is None or ATLAS in names:
        sources.study.progress(0, "Drawing the Atlas")
        try:
            yield atlas.section(sources, topic, grid)
        except MissingDataError:
            if names or topic:
                raise
    elif topic:
        raise InputError("A report's topic is the Atlas's, and the Atlas is not among its results. Add atlas to them.")

    for done, run in enumerate(runs, start=1):
        task = run.request.task
        sources.study.progress(done / (len(runs) + 1), f"Drawing {task}")
        if not _has_rows(run):
            raise MissingDataError(f"Run {run.id} has no rows to report. Leave it out.")
        yield _SECTIONS.get(task, leaderboard.section)(sources, run)


def _masthead(sources: Sources, title: str) -> Markup:
    counts, today, folder = sources.study.info(), datetime.now(UTC), sources.study.folder
    held = [f"{counts[name]:,} {name}" for name in ("lists", "listings", "follows", "posts") if counts[name]]
    contents = ", ".join([f"{counts['accounts']:,} accounts ({counts['located_accounts']:,} located)", *held])
    is_sample = folder.parent == data_folder() and folder.name.startswith("sample-")
    caveats = ["Synthetic sample: real cities, invented accounts."] * is_sample + [_PSEUDONYMS] * bool(
        sources.pseudonyms
    )
    return tag(
        "header",
        tag("p", f"Knownfor report · {today.day} {today:%B %Y}", class_="kicker"),
        tag("h1", title),
        tag("p", f"The data: {contents}.", class_="standfirst"),
        tag("p", f"Data fingerprint {sources.fingerprint} · Knownfor {version('knownfor')}", class_="small"),
        *(tag("p", caveat, class_="caveat") for caveat in caveats),
    )
