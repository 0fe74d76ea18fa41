"""The methods paragraph of each section: model, settings, seed, data and citations."""

from markupsafe import Markup

from knownfor.core.request import Request
from knownfor.core.run import Run
from knownfor.output.export.options import shown_options
from knownfor.output.report.html import tag
from knownfor.output.report.sources import Sources
from knownfor.running.registry import TASKS

REFERENCES = {
    "Lu, 2017": "Haokai Lu (2017). Personalized Expert Recommendation: Models and Algorithms. Dissertation, "
    "Texas A&M University.",
    "Ge, Caverlee and Lu, 2016": "Ge, Caverlee and Lu (2016). TAPER: A Contextual Tensor-Based Approach for "
    "Personalized Expert Recommendation.",
}


def methods(sources: Sources, approach: str, run: Run | None = None) -> Markup:
    notes = run.notes if run else []
    opening = tag("p", tag("b", "Methods. "), " ".join([approach, *map(sources.note, notes)]))
    if run is None:
        return tag("aside", opening, class_="methods")
    record, request = run.record, run.request
    fits = request.fits.values()
    provenance = tag(
        "p",
        f"Fitted on {record.created_at.day} {record.created_at:%B %Y} in {record.seconds:,.1f} s by Knownfor "
        f"{record.versions['knownfor']}, on {'' if sources.is_current(run) else 'older '}data {record.fingerprint}. "
        "To repeat it: ",
        tag("code", f"knownfor rerun {run.id}"),
    )
    return tag("aside", opening, *(_fit(sources, fit) for fit in fits), provenance, class_="methods")


def place_name(sources: Sources, place: str) -> str:
    """What the analyst typed may be somebody's address."""
    return sources.pseudonyms.place(place) if sources.pseudonyms else place


def _fit(sources: Sources, request: Request) -> Markup:
    preset = TASKS[request.about].models.get(request.model)
    cited = preset.model.citation if preset else None
    about = (f"{preset.summary} ({cited}). " if cited else f"{preset.summary}. ") if preset else ""
    options = (f"{name}={value}" for name, value in shown_options(request, sources.pseudonyms).items())
    settings = (f"{name}={_value(value)}" for name, value in request.settings.items())
    values = ", ".join([*options, *settings, f"seed={request.seed}"])
    return tag("p", tag("b", f"{request.model}. "), about.replace("your own data", "this data"), f"Settings: {values}.")


def _value(value: object) -> str:
    return "automatic" if value is None else ("on" if value else "off") if isinstance(value, bool) else str(value)
