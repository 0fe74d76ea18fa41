"""The selections with which the Recommend page shows a run."""

from knownfor.core.request import Request
from knownfor.tasks.recommend.columns import USUAL_DEPTH
from knownfor.tasks.recommend.task import TASK as RECOMMEND
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.selections import ModelSelections

MODEL = ModelSelections(RECOMMEND)
PAGE = Destination("recommend")


def destination(request: Request) -> Destination:
    options = RECOMMEND.options_of(request)
    values = selections.TOPIC.to(options.topic)
    if options.newcomer:
        values |= selections.TAB.to(navigation.FIND_EXPERTS_TAB)
        values |= selections.EXAMPLES.to(options.like or None)
        values |= selections.NEAR.to(options.near)
        values |= selections.WITHIN_MILES.to(options.within)
        values |= selections.SHORTLIST_DEPTH.to(options.k)
    else:
        values |= MODEL.to(request)
        values |= selections.DEPTH.to(options.k if options.k > USUAL_DEPTH else None)
    return PAGE.adding(values)
