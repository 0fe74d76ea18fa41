"""The Profiles page's two tasks, and the selections with which it shows their runs."""

from knownfor.core.request import Request
from knownfor.tasks.geo_topic.task import TASK as GEO_TOPIC
from knownfor.tasks.known_for.task import TASK as KNOWN_FOR
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.selections import ModelSelections

TAGS_MODEL = ModelSelections(KNOWN_FOR, shares_page=True)
WHERE_MODEL = ModelSelections(GEO_TOPIC, shares_page=True)
TAGS_PAGE = Destination("profiles", selections.TAB.to(navigation.TAGS_TAB))
WHERE_PAGE = Destination("profiles", selections.TAB.to(navigation.WHERE_TAB))


def tags_destination(request: Request) -> Destination:
    return TAGS_PAGE.adding(TAGS_MODEL.to(request))


def where_destination(request: Request) -> Destination:
    return WHERE_PAGE.adding(WHERE_MODEL.to(request))
