"""Which page shows a task, and with which selections it shows one of the task's runs."""

from collections.abc import Callable
from typing import NamedTuple

from knownfor.core.request import Request
from knownfor.core.task import AnyTask
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.selections import Values
from knownfor_dashboard.views.biaswatch import reopening as biaswatch
from knownfor_dashboard.views.compare import reopening as compare
from knownfor_dashboard.views.profiles import reopening as profiles
from knownfor_dashboard.views.recommend import reopening as recommend


class _TaskPage(NamedTuple):
    task: AnyTask
    page: Destination
    showing: Callable[[Request], Destination]
    comparison_tab: Values | None = None
    """For a task that compares its models on its own page, and not on the Compare page."""


_DECLARED = [
    _TaskPage(recommend.MODEL.task, recommend.PAGE, recommend.destination),
    _TaskPage(biaswatch.MODEL.task, biaswatch.PAGE, biaswatch.destination, biaswatch.COMPARISON_TAB),
    _TaskPage(profiles.TAGS_MODEL.task, profiles.TAGS_PAGE, profiles.tags_destination),
    _TaskPage(profiles.WHERE_MODEL.task, profiles.WHERE_PAGE, profiles.where_destination),
]
_BY_TASK = {entry.task.name: entry for entry in _DECLARED}


def page_of_task(task: AnyTask) -> Destination:
    """A task without a page of its own has its results on the Runs page."""
    return _BY_TASK[task.name].page if task.name in _BY_TASK else Destination("runs")


def page_of(request: Request) -> Destination | None:
    """None for a run that no page shows by itself."""
    entry = _BY_TASK.get(request.about)
    if entry is None or request.kind == "test":
        return None
    if request.kind == "fit":
        return entry.showing(request)
    if entry.comparison_tab is None:
        return compare.destination(entry.task, request)
    first_fit = next(iter(request.fits.values()))
    return entry.showing(first_fit).adding(entry.comparison_tab)
