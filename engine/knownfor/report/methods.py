"""The methods paragraph of each section: model, settings, seed, data and citations."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
from markupsafe import Markup

from knownfor.biaswatch.estimators.clustering import Clustering
from knownfor.biaswatch.estimators.consistency import Consistency
from knownfor.biaswatch.estimators.propagation import Propagation
from knownfor.biaswatch.estimators.sentiment import Sentiment
from knownfor.biaswatch.estimators.svm import WeakSvm
from knownfor.geo_topic.bhuf import Bhuf
from knownfor.geo_topic.bnbcp import Bnbcp
from knownfor.geo_topic.bptf import Bptf
from knownfor.geo_topic.pitf import Pitf
from knownfor.known_for.bcpf import Bcpf
from knownfor.known_for.wsabie import Wsabie
from knownfor.recommend.bpr import Bpr
from knownfor.recommend.ease import Ease
from knownfor.recommend.ials import Ials
from knownfor.recommend.neighbourhood import CuratorNeighbours
from knownfor.recommend.taper import Taper
from knownfor.registry import TASKS
from knownfor.report.html import tag
from knownfor.report.sources import Sources
from knownfor.wording import counted
from knownfor.workspace.runs import Run

REFERENCES = {
    "Lu, 2017": "Haokai Lu (2017). Personalized Expert Recommendation: Models and Algorithms. Dissertation, "
    "Texas A&M University.",
    "Ge, Caverlee and Lu, 2016": "Ge, Caverlee and Lu (2016). TAPER: A Contextual Tensor-Based Approach for "
    "Personalized Expert Recommendation.",
}
_CITATIONS: dict[type, str] = {
    Bpr: "Lu, 2017, sections 3.2-3.3",
    Taper: "Ge, Caverlee and Lu, 2016",
    Ials: "Hu, Koren and Volinsky, 2008",
    Ease: "Steck, 2019",
    CuratorNeighbours: "Lu, 2017, section 3.4.2",
    Propagation: "Lu, 2017, section 5.2.3",
    Consistency: "Zhou et al., 2004",
    WeakSvm: "Lu, 2017, section 5.3.3",
    Clustering: "Shi and Malik, 2000",
    Sentiment: "Hutto and Gilbert, 2014",
    Bcpf: "Lu, 2017, section 4.3",
    Wsabie: "Weston, Bengio and Usunier, 2011",
    Bhuf: "Lu, 2017, section 6.3",
    Bnbcp: "Hu, Rai, Chen, Harding and Carin, 2015",
    Bptf: "Schein, Paisley, Blei and Wallach, 2015",
    Pitf: "Rendle and Schmidt-Thieme, 2010",
}
_PLAIN_OPTIONS = ("k", "within", "since", "until", "train_share", "tune")
_WORDED_OPTIONS = ("topic", "pro", "anti", "drop", "keywords")


def methods(sources: Sources, approach: str, runs: Sequence[Run] = (), notes: Iterable[str] = ()) -> Markup:
    remarks = dict.fromkeys([*notes, *(note for run in runs for note in run.record.notes)])
    opening = tag("p", tag("b", "Methods. "), " ".join([approach, *map(sources.note, remarks)]))
    return tag("aside", opening, *(_fit(sources, run) for run in runs), class_="methods")


def place_name(sources: Sources, place: str) -> str:
    """What the analyst typed may be somebody's address."""
    if not sources.pseudonyms:
        return place
    name = sources.shown(pd.DataFrame({"place": [place]})).place[0]
    return name if isinstance(name, str) else "a chosen place"


def _fit(sources: Sources, run: Run) -> Markup:
    record, request = run.record, run.record.request
    preset = TASKS[request.task].models.get(request.model)
    cited = _CITATIONS.get(type(preset.model)) if preset else None
    about = (f"{preset.summary} ({cited}). " if cited else f"{preset.summary}. ") if preset else ""
    values = [*_options(sources, run), *(f"{name} {_value(v)}" for name, v in request.settings.items())]
    return tag(
        "p",
        tag("b", f"{request.model}. "),
        f"{about}Settings: {', '.join([*values, f'seed {request.seed}'])}. Fitted on ",
        f"{record.created_at.day} {record.created_at:%B %Y} in {record.seconds:,.1f} s by Knownfor "
        f"{record.versions['knownfor']}, on {'' if sources.is_current(run) else 'older '}data {record.fingerprint}. "
        "To repeat it: ",
        tag("code", f"knownfor rerun {run.id}"),
    )


def _value(value: object) -> str:
    return "automatic" if value is None else ("on" if value else "off") if isinstance(value, bool) else str(value)


def _options(sources: Sources, run: Run) -> Iterator[str]:
    """Only those that are named here, so that one added later cannot carry a name past the pseudonyms."""
    options = {name: value for name, value in run.record.request.options.items() if value}
    for name, value in options.items():
        if name in _PLAIN_OPTIONS and (name != "within" or "near" in options):
            yield f"{name} {value}"
        elif name in _WORDED_OPTIONS:
            yield f"{name} {' + '.join(map(sources.word, [value] if isinstance(value, str) else value))}"
        elif name == "near":
            yield f"near {place_name(sources, value)}"
        elif name == "like":
            yield f"like {counted(len(value), 'example account') if sources.pseudonyms else ' + '.join(value)}"
