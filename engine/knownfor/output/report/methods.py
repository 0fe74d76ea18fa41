"""The methods paragraph of each section: model, settings, seed, data and citations."""

from markupsafe import Markup

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.core.wording import long_date
from knownfor.output.export.options import shown_options
from knownfor.output.markup import tag
from knownfor.output.report.sources import Sources

REFERENCES = {
    "Lu, 2017": "Haokai Lu (2017). Personalized Expert Recommendation: Models and Algorithms. Dissertation, "
    "Texas A&M University.",
    "Ge, Caverlee and Lu, 2016": "Ge, Caverlee and Lu (2016). TAPER: A Contextual Tensor-Based Approach for "
    "Personalized Expert Recommendation.",
}


def methods(sources: Sources, approach: str, run: Run | None = None) -> Markup:
    """`approach` says in a few sentences how the section's result was reached."""
    notes = run.notes if run else []
    paragraphs = [tag("p", tag("b", "Methods. "), " ".join([approach, *map(sources.note, notes)]))]
    if run:
        paragraphs += [_fit(sources, fit) for fit in run.request.fits.values()]
        paragraphs.append(_provenance(sources, run))
    return tag("aside", *paragraphs, class_="methods")


def _provenance(sources: Sources, run: Run) -> Markup:
    record = run.record
    data = "data" if sources.is_current(run) else "older data"
    return tag(
        "p",
        f"Fitted on {long_date(record.created_at)} by Knownfor {record.versions['knownfor']}, on {data} with the "
        f"fingerprint {record.fingerprint}. It took {record.seconds:,.1f} seconds. To repeat it, run: ",
        tag("code", f"knownfor rerun {run.id}"),
    )


def place_name(sources: Sources, place: str) -> str:
    """What the analyst typed may be somebody's address."""
    return sources.pseudonyms.place(place) if sources.pseudonyms else place


def _fit(sources: Sources, request: Request) -> Markup:
    options = (f"{name}={value}" for name, value in shown_options(request, sources.pseudonyms).items())
    settings = (f"{name}={_value(value)}" for name, value in request.settings.items())
    values = ", ".join([*options, *settings, f"seed={request.seed}"])
    return tag("p", tag("b", f"{request.model}. "), _about_model(sources, request), f"Settings: {values}.")


def _about_model(sources: Sources, request: Request) -> str:
    preset = sources.study.tasks()[request.about].models.get(request.model)
    if preset is None:  # A saved run may outlive its model.
        return ""
    summary = preset.summary.replace("your own data", "this data")  # The reader is not the analyst.
    citation = f" ({preset.model.citation})" if preset.model.citation else ""
    return f"{summary}{citation}. "


def _value(value: object) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
