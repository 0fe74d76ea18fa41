"""What a run is called on screen."""

from knownfor.core.request import Request
from knownfor_dashboard.session.study import Study


def kind(study: Study, request: Request) -> str:
    if request.kind == "comparison":
        return "Comparison"
    if request.kind == "test":
        return "Test for a comparison"
    return study.tasks()[request.about].title


def subject(study: Study, request: Request) -> str:
    """The model that was fitted, or the task whose models were compared."""
    return study.tasks()[request.about].title if request.kind == "comparison" else request.model


def title(study: Study, request: Request) -> str:
    return f"{kind(study, request)}: {subject(study, request)}"
