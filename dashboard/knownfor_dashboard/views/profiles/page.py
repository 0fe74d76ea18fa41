"""Profiles: what is an account known for, and where for what?"""

from collections.abc import Callable

from streamlit.delta_generator import DeltaGenerator

from knownfor_dashboard.session import navigation, selections, workspaces
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.views.profiles import alike, by_tag, components, influence, regions, tags, where

study = workspaces.current()
data = study.dataset("listings", "follows")
data.need_listings()


def show_pattern() -> None:
    views: dict[str, Callable[[DeltaGenerator], None]] = {
        "What regions are known for": lambda row: regions.show(study, row),
        "Whose followers share their tag": lambda row: influence.show(study, data, row),
        "Groups of tags and places": lambda row: components.show(study, data, row),
        "Who is alike": lambda row: alike.show(study, row),
    }
    row = widgets.control_row()
    with row:
        name = controls.choice("Pattern", list(views), selections.PATTERN, width=280)
    views[name](row)


controls.tabs(
    {
        navigation.TAGS_TAB: lambda: tags.show(study, data),
        "Find by tag": lambda: by_tag.show(study, data),
        navigation.WHERE_TAB: lambda: where.show(study, data),
        "Patterns": show_pattern,
    },
)
