"""Which page shows a run, and with which selections."""

from typing import Any

from knownfor.core.request import COMPARE, Request
from knownfor.running.registry import TASKS
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.views.compare.results import TASK_NAMES, metric_name


def page_of(study: Study, request: Request) -> tuple[str, dict[str, Any]] | None:
    """None for a run that no page shows by itself."""
    options, own = request.options, study.url_name
    if request.task == COMPARE:
        return _comparison(study, request)
    if request.task == "recommend" and options["newcomer"]:
        asked = {own("topic"): options["topic"], own("like"): options["like"], "near": options["near"]}
        return "recommend", _given(
            asked | {"view": "Find experts", "within": f"{options['within']:g}", "voices": options["k"]}
        )
    if request.task == "recommend":
        return "recommend", _given(
            _model(request, "") | {own("topic"): options["topic"], "k": options["k"] > 20 and 50}
        )
    if request.task == "biaswatch":
        asked = {own(name): value for name, value in options.items()} | {
            own("keywords"): ", ".join(options["keywords"])
        }
        return "biaswatch", _given(_model(request, "") | asked)
    if request.task in ("known-for", "geo-topic"):
        view = "One account" if request.task == "known-for" else "Where for what"
        return "profiles", _given(_model(request, f"{request.task}.") | {"view": view})
    return None


def _model(request: Request, prefix: str) -> dict[str, Any]:
    usual = TASKS[request.about].preset(request.model).model.model_dump(mode="json")
    changed = {
        f"{prefix}{request.model}.{name}": str(value).lower()
        for name, value in request.settings.items()
        if value != usual.get(name)
    }
    return {f"{prefix}model": request.model, "seed": request.seed, **changed}


def _comparison(study: Study, request: Request) -> tuple[str, dict[str, Any]] | None:
    task, fits = request.model, request.settings["fits"]
    first = Request.model_validate(fits[0]["request"])
    if task == "biaswatch":
        page = page_of(study, first)
        return page and (page[0], page[1] | {"view": "Trust"})
    if any(fit["value"] is not None or len(_model(Request.model_validate(fit["request"]), "")) > 2 for fit in fits):
        return None
    return "compare", _given(
        {
            "task": next(name for name, own in TASK_NAMES.items() if own == task),
            f"{task}.models": request.options["models"],
            f"{task}.metric": metric_name(request.options["metric"]),
            f"{task}.share": f"{first.options['train_share']:.0%}",
            study.url_name("topic"): first.options.get("topic"),
            "tune": first.options["tune"],
            "splits": request.options.get("splits"),
            "seed": request.seed,
        }
    )


def _given(selections: dict[str, Any]) -> dict[str, Any]:
    return {name: value if isinstance(value, list) else str(value) for name, value in selections.items() if value}
