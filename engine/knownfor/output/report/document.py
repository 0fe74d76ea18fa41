"""The whole report: which results go in, in what order, and what stands around them."""

from collections.abc import Callable, Sequence
from importlib.resources import files

from markupsafe import Markup

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.run import Run
from knownfor.output.export.pseudonyms import Pseudonyms
from knownfor.output.markup import joined, tag
from knownfor.output.outlines import CREDITS
from knownfor.output.report.masthead import masthead
from knownfor.output.report.methods import REFERENCES
from knownfor.output.report.sections import atlas, dispute, generic, geo_topic, known_for, leaderboard, recommend
from knownfor.output.report.sources import PALETTE, Sources, first_rows
from knownfor.output.study import Study

ATLAS = "atlas"
USUAL_TITLE = "Who is known where, and for what"
_SECTIONS: dict[str, Callable[[Sources, Run], Markup]] = {
    "recommend": recommend.section,
    "biaswatch": dispute.section,
    "known-for": known_for.section,
    "geo-topic": geo_topic.section,
}
"""A task that is not here gets the generic section."""
_STYLED_COLOURS = ("ink", "paper", "panel", "border", "accent")
# Whatever the page held, the browser would neither run nor fetch it.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def usual_runs(study: Study) -> list[Run]:
    """Those that a report takes if the analyst names none."""
    return [run for run in study.current_runs() if _has_rows(run)]


def build(
    study: Study,
    results: Sequence[str] | None,
    topic: str | None,
    grid: float | None,
    title: str | None,
    pseudonyms: Pseudonyms | None,
    names: bool,
) -> str:
    """The page. `Workspace.report` explains the arguments."""
    sources = Sources(study, pseudonyms, names)
    chosen = list(dict.fromkeys(name.strip().lower() for name in results or []))
    runs = usual_runs(study) if results is None else [study.run(name) for name in chosen if name != ATLAS]

    sections = []
    if results is None or ATLAS in chosen:
        study.progress(0, "Drawing the Atlas")
        try:
            sections.append(atlas.section(sources, topic, grid))
        except MissingDataError:
            if chosen or topic:  # The analyst asked for it.
                raise
    elif topic:
        raise InputError("A topic applies to the Atlas, which is not among the report's results. Add atlas to them.")
    for done, run in enumerate(runs, start=1):
        study.progress(done / (len(runs) + 1), f"Drawing {sources.title(run)}")
        sections.append(_section(sources, run))
    if not sections:
        raise MissingDataError(
            "There is nothing to report: the Atlas needs listings by located curators, and no saved run is current. "
            "Run an analysis first, or choose an older run."
        )

    title = title or USUAL_TITLE
    content = joined(sections)
    body = tag("body", masthead(sources, title, runs), content, _footer(content))
    return f"<!doctype html>\n{tag('html', _head(title), body, lang='en')}\n"


def _has_rows(run: Run) -> bool:
    _, rows = first_rows(run, 1)
    return rows > 0


def _section(sources: Sources, run: Run) -> Markup:
    if not _has_rows(run):
        raise MissingDataError(f"Run {run.id} has no rows to report. Leave it out.")
    if run.request.kind != "fit":
        return leaderboard.section(sources, run)
    return _SECTIONS.get(run.request.task, generic.section)(sources, run)


def _head(title: str) -> Markup:
    colours = " ".join(f"--{name}: {getattr(PALETTE, name)};" for name in _STYLED_COLOURS)
    rules = files("knownfor.output.report").joinpath("style.css").read_text(encoding="utf-8")
    return tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><link rel="icon" href="data:,">'),
        tag("title", title),
        tag("style", Markup(f":root {{ {colours} }}\n{rules}")),
    )


def _footer(content: Markup) -> Markup:
    cited = [reference for citation, reference in REFERENCES.items() if citation in content]
    return tag("footer", tag("h3", "Sources"), *(tag("p", source) for source in [*cited, CREDITS]))
