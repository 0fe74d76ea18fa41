"""Opening the dashboard's pages without a browser."""

import json

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager

from drawn import Drawn
from knownfor.running.jobs import Job
from knownfor.running.worker import work
from pages import APP, opened

PAGES = sorted(script.parent.name for script in APP.parent.glob("views/*/page.py"))
_QUICK_MODELS = {"recommend.models": ["ials", "popularity"]}
_SWITCHED = [
    ("atlas", {"layer": "Spread", "style": "Cells", "curators": "1"}),
    ("atlas", {"layer": "Curators", "style": "States"}),
    ("profiles", {"view": "Patterns", "pattern": "Whose followers share their tag"}),
    ("profiles", {"view": "Patterns", "pattern": "Groups of tags and places", "components.model": "bptf"}),
    ("profiles", {"view": "Patterns", "pattern": "Who is alike"}),
    ("atlas", {"view": "Side by side", "compare": "Two cities"}),
    ("compare", {"task": "Known for", "by": "Main topic", "known-for.models": ["wsabie", "popularity"]}),
    ("compare", {"task": "Geo-topic", "by": "City", "geo-topic.models": ["bptf", "own"]}),
]


@pytest.fixture
def visit(monkeypatch):
    """Fits run in this process: workers have their own tests, and each costs seconds."""

    def start(job):
        job.folder.mkdir(parents=True, exist_ok=True)
        work(job)

    def visit(workspace, page, **selections):
        monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
        if page == "biaswatch" and "pro" not in selections:
            selections |= _planted_seeds(workspace)
        app = opened(page, selections)
        assert not app.exception, (page, selections)
        return app

    monkeypatch.setattr(Job, "start", start)
    # Looking through every installed package for components, when the map brings its own, is most of a visit's time.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *given, **more: None)
    return visit


def _planted_seeds(workspace):
    """The page takes seeds unasked only on the bundled sample."""
    hashtags = workspace.hashtags().hashtag if workspace.info()["posts"] else []
    for pro, anti in (("carfreecentre", "letusdrive"), ("_carfreecentre", "_letusdrive"), ("yes", "no")):
        if {pro, anti} <= set(hashtags):
            return {"pro": pro, "anti": anti}
    return {}


def every_view(visit, workspace):
    """Each tab of each page, and the views behind switches, by name. A page that lacks its data has no tabs."""
    for page in PAGES:
        app = compared(visit(workspace, page, **_QUICK_MODELS))
        yield page, app
        for tab in app.tabs[1:]:
            yield f"{page}: {tab.label}", visit(workspace, page, view=tab.label, **_QUICK_MODELS)
    for page, selections in _SWITCHED:
        yield f"{page}: {', '.join(map(str, selections.values()))}", compared(visit(workspace, page, **selections))


def compared(app):
    """Asks for the comparison, if the page is waiting for that."""
    for button in app.button:
        if button.label.startswith("Run the comparison"):
            app = button.click().run()
            assert not app.exception
            break
    return app


def pictures(app):
    return len(app.get("bidi_component")) + len(app.get("plotly_chart")) + len(app.dataframe) + len(app.text)


def map_data(app):
    """What the browser is sent for each of the page's maps."""
    return [json.loads(component.proto.json) for component in app.get("bidi_component")]


def maps(app):
    return [Drawn(data["svg"]) for data in map_data(app)]
