"""Every selection of the dashboard, declared once. The URL owns them all.

A widget, a map or a table shows a selection and proposes changes to it (see `ui/controls.py`), and keeps no copy. So
Back, a reload, a link and the menu, which all work by URL, cannot disagree with what is on the page. A value is an id
or a name, and never the number of a row.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from knownfor.core.request import Request
from knownfor.core.task import AnyTask

Values = dict[str, list[str]]
"""Selections as a URL holds them. In a change, an empty list takes a selection back to its default."""

_NOTHING = ""
"""Stands for an empty list, which a URL could not otherwise tell from no choice at all."""
_PAGE = "selections-page"
_LAST_SEEN = "selections-last-seen"


@dataclass(frozen=True)
class Selection:
    name: str
    """As the URL spells it."""
    resets: tuple["Selection", ...] = ()
    """The selections that lose their meaning when this one changes."""

    def get(self) -> str | None:
        """None until something is chosen."""
        return st.query_params.get(self.name) or None

    def get_all(self) -> list[str] | None:
        """For a selection of several things. None until something is chosen, and empty once it has been cleared."""
        if self.name not in st.query_params:
            return None
        return [text for text in st.query_params.get_all(self.name) if text != _NOTHING]

    def to(self, value: object) -> Values:
        """A change for `select` or for a link. Join several with `|`. None stands for the default."""
        values: Values = {}
        for dependent in self.resets:
            values |= dependent.to(None)
        return values | {self.name: _as_texts(value)}

    def set(self, value: object) -> None:
        select(self.to(value))

    def within(self, *scopes: str) -> "Selection":
        """One such selection for each task or model, as in `recommend.metric`."""
        return Selection(".".join([*scopes, self.name]))


def _as_texts(value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, list | tuple):
        return [as_text(part) for part in value] or [_NOTHING]
    return [as_text(value)]


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value)


def current() -> Values:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def given(values: Values) -> Values:
    """Without those that are at their default."""
    return {name: texts for name, texts in values.items() if texts}


def select(change: Values) -> None:
    """Makes several changes as one step of the browser's history."""
    replace_all(current() | change)


def replace_all(values: Values) -> None:
    if given(values) != current():
        st.query_params.from_dict(given(values))
        _keep_for_the_menu()


def enter(page: str) -> None:
    """Called at the start of each run, with the page that is on show."""
    st.session_state[_PAGE] = page
    _keep_for_the_menu()


def current_page() -> str:
    return str(st.session_state.get(_PAGE, ""))


def last_seen(page: str, workspace: str) -> Values:
    """The URL with which this browser tab last showed a page. The menu links to it."""
    seen: dict[tuple[str, str], Values] = st.session_state.get(_LAST_SEEN, {})
    return seen.get((page, workspace), {}) | WORKSPACE.to(workspace)


def _keep_for_the_menu() -> None:
    st.session_state.setdefault(_LAST_SEEN, {})[current_page(), WORKSPACE.get()] = current()


# Several pages.
WORKSPACE = Selection("data")
TAB = Selection("view")
SEED = Selection("seed")
CELL = Selection("cell")
EXPERT = Selection("expert")
ZOOM_CITY = Selection("zoom", resets=(CELL, EXPERT))
TOPIC = Selection("topic", resets=(CELL, EXPERT))
PLACE_TAG = Selection("place_tag")
ACCOUNT = Selection("account", resets=(PLACE_TAG,))

# Data.
LOCATION_TEXTS = Selection("texts")
LIST_STATE = Selection("state")

# Atlas.
GRID = Selection("grid", resets=(CELL,))
MIN_CURATORS = Selection("curators")
MAP_STYLE = Selection("style", resets=(CELL,))
MEASURE = Selection("layer")
SIDE_BY_SIDE = Selection("compare")
TOPIC_PAIR = (Selection("topic1"), Selection("topic2"))
CITY_PAIR = (Selection("city1"), Selection("city2"))
TOPICS = Selection("topics")
CITIES = Selection("cities")

# Account.
OPEN_ACCOUNT = Selection("id")

# Recommend.
DEPTH = Selection("k")
NEAR = Selection("near")
WITHIN_MILES = Selection("within")
DESCRIPTION = Selection("about")
EXAMPLES = Selection("like")
SHORTLIST_DEPTH = Selection("voices")

# BiasWatch. Those from LABELS_UNTIL to WITHOUT_COPIES have the names of the task's options.
LABELS_UNTIL = Selection("labels_until")
PRO_SEEDS = Selection("pro", resets=(LABELS_UNTIL,))
ANTI_SEEDS = Selection("anti", resets=(LABELS_UNTIL,))
REMOVED_THEMES = Selection("drop")
KEYWORDS = Selection("keywords")
SINCE = Selection("since")
UNTIL = Selection("until")
LANGUAGES = Selection("languages")
EXCLUDED_WORDS = Selection("exclude_words")
EXCLUDED_ACCOUNTS = Selection("exclude_accounts")
COMMUNITIES = Selection("communities")
WITHOUT_COPIES = Selection("without_copies")
WITHOUT_ENCODER = Selection("words_alone")
PERIOD = Selection("period")
PERIOD_LENGTH = Selection("by", resets=(PERIOD,))
PERIOD_THEME = Selection("theme")
PERIOD_SIDE = Selection("side")
COLOURED_THEMES = Selection("themes")
THEME_KIND = Selection("colour", resets=(COLOURED_THEMES, PERIOD_THEME))
TIMELINE_MEASURE = Selection("measure")
TIME_ZONE = Selection("zone")
WORD_THEME = Selection("reading")
COPY = Selection("copy")
OPEN_COMMUNITY = Selection("community")
REVIEWED_THEME = Selection("review")
PARTISAN_ORDER = Selection("partisans")
AUTHOR = Selection("author")
APPROACH = Selection("approach")
KNOWN_STANCES = Selection("stances")
AUTHOR_GROUP = Selection("authors")

# Profiles.
TAG = Selection("tag")
AMONG = Selection("among")
REGION_ORDER = Selection("order")
INFLUENCE_TAG = Selection("influence_tag")
MIN_FOLLOWERS = Selection("least")
PLACE = Selection("place")
COMPONENT = Selection("component")
COMPONENT_MODEL = Selection("components.model", resets=(COMPONENT,))
PATTERN = Selection("pattern")
SIMILARITY_GRID = Selection("alike_grid")

# Compare. Those from METRIC on are used `within` a task.
TASK = Selection("task")
SPLITS = Selection("splits")
TUNING_TRIALS = Selection("tune")
GROUPING = Selection("by")
METRIC = Selection("metric")
TRAIN_SHARE = Selection("share")
MODELS = Selection("models")
EXPERIMENT = Selection("study")
SWEPT_MODEL = Selection("swept")
SWEPT_SETTING = Selection("setting")
SWEPT_VALUES = Selection("values")

# Runs.
RUN_TABLE = Selection("table")
RUN = Selection("run", resets=(RUN_TABLE,))
SHOW_TESTS = Selection("tests")
REPORT_RESULTS = Selection("results")
REPORT_TITLE = Selection("title")
REPORT_NAMES = Selection("names")
EXPORT_GRID = Selection("cells")


@dataclass(frozen=True)
class ModelSelections:
    """A task's model and that model's settings."""

    task: AnyTask
    shares_page: bool = False
    """Whether another task has a model on the same page. The names then start with the task's."""

    @property
    def model(self) -> Selection:
        return self._scoped("model")

    def setting(self, model: str, name: str) -> Selection:
        return self._scoped(f"{model}.{name}")

    def settings(self, model: str) -> dict[str, str]:
        """Those that differ from the model's own."""
        names = type(self.task.preset(model).model).model_fields
        texts = {name: self.setting(model, name).get() for name in names}
        return {name: text for name, text in texts.items() if text is not None}

    def settings_to(self, model: str, settings: Mapping[str, object], seed: int) -> Values:
        usual = self.task.preset(model).model.model_dump(mode="json")
        values = SEED.to(seed or None)
        for name, value in settings.items():
            values |= self.setting(model, name).to(None if value == usual.get(name) else value)
        return values

    def to(self, request: Request) -> Values:
        return self.model.to(request.model) | self.settings_to(request.model, request.settings, request.seed)

    def _scoped(self, name: str) -> Selection:
        return Selection(name).within(self.task.name) if self.shares_page else Selection(name)
