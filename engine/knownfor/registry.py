"""Every task and model that Knownfor offers."""

from dataclasses import replace

import pandas as pd
from pydantic.fields import FieldInfo

from knownfor.biaswatch import task as biaswatch
from knownfor.biaswatch.estimators.camps import Camps
from knownfor.biaswatch.estimators.clustering import Clustering
from knownfor.biaswatch.estimators.consistency import Consistency
from knownfor.biaswatch.estimators.propagation import Propagation
from knownfor.biaswatch.estimators.sentiment import Sentiment
from knownfor.biaswatch.estimators.svm import WeakSvm
from knownfor.errors import InputError, suggest
from knownfor.geo_topic import holdout as geo_topic_holdout
from knownfor.geo_topic import task as geo_topic
from knownfor.geo_topic.bhuf import Bhuf
from knownfor.geo_topic.blend import PairBlend
from knownfor.geo_topic.bnbcp import Bnbcp
from knownfor.geo_topic.bptf import Bptf
from knownfor.geo_topic.pitf import Pitf
from knownfor.geo_topic.products import OwnTagsAndPlaces, TwoWay
from knownfor.known_for import holdout as known_for_holdout
from knownfor.known_for import task as known_for
from knownfor.known_for.baselines import Neighbours, OneVsRest, TagPopularity
from knownfor.known_for.bcpf import Bcpf
from knownfor.known_for.blend import TagBlend
from knownfor.known_for.wsabie import Wsabie
from knownfor.model import Preset, Task
from knownfor.recommend import holdout
from knownfor.recommend import task as recommend
from knownfor.recommend.blend import Blend
from knownfor.recommend.bpr import Bpr
from knownfor.recommend.ease import Ease
from knownfor.recommend.ials import Ials
from knownfor.recommend.neighbourhood import CuratorNeighbours, MemberNeighbours
from knownfor.recommend.popularity import ContextPopularity, Popularity
from knownfor.recommend.taper import Taper
from knownfor.workspace.runs import Run

_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}
_TIES = {"curator_ties": True, "expert_ties": True, "follow_bias": True}
_TAPER_SIGNALS = {
    "taper": ("places, topics and follows", {"use_places": True, "use_topics": True, "use_follows": True}),
    "g-taper": ("places", {"use_places": True}),
    "t-taper": ("topics", {"use_topics": True}),
    "s-taper": ("follows", {"use_follows": True}),
}
_TAPER_CONTEXTS = {
    "": ("both", ""),
    "-hom": ("homogeneous", ", within each kind"),
    "-het": ("heterogeneous", ", between kinds"),
}

RECOMMENDERS = {
    "blend": Preset("Every signal, weighted by what predicts your own data", Blend()),
    "gtef-s": Preset("Taste, region, topics and follows", Bpr(use_regions=True, use_topics=True, **_TIES)),
    "gtef": Preset("Taste, region and topics", Bpr(use_regions=True, use_topics=True)),
    "gef": Preset("Taste and region", Bpr(use_regions=True)),
    "tef": Preset("Taste and topics", Bpr(use_topics=True)),
    "mf-s": Preset("Taste and all follows", Bpr(**_TIES)),
    "mf-s1": Preset("Taste and follows among curators", Bpr(curator_ties=True)),
    "mf-s2": Preset("Taste and follows among experts", Bpr(expert_ties=True)),
    "mf-s3": Preset("Taste and whom the curator follows", Bpr(follow_bias=True)),
    "mf": Preset("Taste alone, by pairwise matrix factorisation", Bpr()),
    **{
        name + ending: Preset(
            f"Tensor factorisation with {signals}{kind}", Taper.checked({"context": context, **switches})
        )
        for name, (signals, switches) in _TAPER_SIGNALS.items()
        for ending, (context, kind) in _TAPER_CONTEXTS.items()
    },
    "tf": Preset("Tensor factorisation of curators, experts and topics", Taper()),
    "ials": Preset("Taste alone, by least squares", Ials()),
    "ease": Preset("A linear model from members to members", Ease()),
    "ucf": Preset("What similar curators list", CuratorNeighbours()),
    "item-knn": Preset("Who is listed with the curator's members", MemberNeighbours()),
    "popularity-local": Preset("The most listed on the curator's topics and in their region", ContextPopularity()),
    "popularity-topic": Preset("The most listed on the curator's topics", ContextPopularity(regions=1)),
    "popularity": Preset("The most listed experts", Popularity()),
}

RECOMMEND = Task(
    name="recommend",
    parts=("listings", "follows"),
    options=recommend.Options,
    answer=recommend.answer,
    main_table="recommendations",
    default_model="blend",
    models=RECOMMENDERS,
)
TEST_RECOMMEND = replace(
    RECOMMEND, name="test-recommend", options=holdout.Options, answer=holdout.answer, main_table="accounts"
)

BIASWATCH = Task(
    name="biaswatch",
    parts=("posts",),
    options=biaswatch.Options,
    answer=biaswatch.answer,
    main_table="scores",
    default_model="camps",
    models={
        "camps": Preset("Learns both camps' words, reposts and sizes", Camps(expansion="none")),
        "uop": Preset("Opinion propagation that may doubt an anchor", Propagation()),
        "uop-links": Preset("Propagation over text and reposts", Propagation(iterations=0)),
        "uop-content": Preset("Propagation over text alone", Propagation(iterations=0, repost_weight=0)),
        "lcgc": Preset("Label spreading with local and global consistency", Consistency()),
        "wsvm": Preset("An SVM trained on the anchors", WeakSvm()),
        "uccl": Preset("Two clusters by text and reposts", Clustering(repost_weight=0.1)),
        "ucc": Preset("Two clusters by text", Clustering(repost_weight=0)),
        "vader": Preset("Positive or negative tone, by the VADER lexicon", Sentiment(expansion="none")),
    },
)

KNOWN_FOR = Task(
    name="known-for",
    parts=("listings", "follows", "posts", "profiles"),
    options=known_for.Options,
    answer=known_for.answer,
    main_table="profiles",
    default_model="blend",
    models={
        "blend": Preset("Every signal, weighted by what predicts your own data", TagBlend()),
        "bcpf": Preset("Poisson factorisation of words, region and friends", Bcpf()),
        "gc-pf": Preset("Words and region", Bcpf(gamma=0)),
        "sc-pf": Preset("Words, and each friend's influence on each tag", Bcpf(beta=0)),
        "usc-pf": Preset("Words, and one influence for each friend", Bcpf(beta=0, influence="friend")),
        "nsc-pf": Preset("Words, and one influence for all friends", Bcpf(beta=0, influence="single")),
        "c-pf": Preset("Words alone, by Poisson factorisation", Bcpf(beta=0, gamma=0)),
        "one-vs-rest": Preset("A logistic regression on words for each tag", OneVsRest()),
        "wsabie": Preset("Words and tags in one space, learnt by ranking", Wsabie()),
        "knn-words": Preset("The tags of accounts that use the same words", Neighbours()),
        "knn-lda": Preset("The tags of accounts that write on the same LDA topics", Neighbours(factors=100)),
        "popularity": Preset("The commonest tags", TagPopularity()),
    },
)
TEST_KNOWN_FOR = replace(
    KNOWN_FOR,
    name="test-known-for",
    options=known_for_holdout.Options,
    answer=known_for_holdout.answer,
    main_table="accounts",
)

_CONTEXT = Bhuf(use_places=True, use_follows=True)
GEO_TOPIC = Task(
    name="geo-topic",
    parts=("listings", "follows"),
    options=geo_topic.Options,
    answer=geo_topic.answer,
    main_table="predictions",
    default_model="blend",
    models={
        "blend": Preset("Curators, lists, tags and places, weighted by what predicts your own data", PairBlend()),
        "bhuf+": Preset("Two layers of components, with places and followers", _CONTEXT),
        "bhuf+-long": Preset(
            "The same, for the dissertation's 2,000 sweeps", _CONTEXT.changed({"iterations": 2000, "samples": 100})
        ),
        "g-bhuf-2": Preset("Two layers, with members' places", Bhuf(use_places=True)),
        "s-bhuf-2": Preset("Two layers, with members' followers", Bhuf(use_follows=True)),
        "bhuf-2": Preset("Two layers of components", Bhuf()),
        "bhuf-1": Preset("One layer of components", Bhuf(upper_factors=0)),
        "bnbcp": Preset("Beta-negative binomial tensor factorisation", Bnbcp()),
        "bptf": Preset("Bayesian Poisson tensor factorisation", Bptf()),
        "pitf": Preset("Pairwise interactions, learnt by ranking", Pitf()),
        "bpf": Preset("Tags and places apart, each by Poisson factorisation", TwoWay()),
        "own": Preset("A member's own tags times its own places", OwnTagsAndPlaces()),
    },
)
TEST_GEO_TOPIC = replace(
    GEO_TOPIC,
    name="test-geo-topic",
    options=geo_topic_holdout.Options,
    answer=geo_topic_holdout.answer,
    main_table="accounts",
)

_LISTED = (RECOMMEND, BIASWATCH, KNOWN_FOR, GEO_TOPIC)
TASKS = {task.name: task for task in (*_LISTED, TEST_RECOMMEND, TEST_KNOWN_FOR, TEST_GEO_TOPIC)}


def main_table(run: Run) -> str:
    """A comparison has only one."""
    task = TASKS.get(run.record.request.task)
    return task.main_table if task else run.tables[0]


def model_table() -> pd.DataFrame:
    rows = [
        (task.name, name, preset.summary, "yes" if name == task.default_model else "")
        for task in _LISTED
        for name, preset in task.models.items()
    ]
    return pd.DataFrame(rows, columns=["task", "model", "summary", "default"])


def settings_table(name: str) -> pd.DataFrame:
    """The settings of the model with this name, with the values that it starts from."""
    models = [(task.name, task.models[name].model) for task in _LISTED if name in task.models]
    if not models:
        raise InputError(
            f"There is no model {name}.{suggest(name, model_table().model) or ' `knownfor models` lists them.'}"
        )
    rows = [
        (task, setting, str(getattr(model, setting)), _range(field), field.description)
        for task, model in models
        for setting, field in type(model).model_fields.items()
    ]
    return pd.DataFrame(rows, columns=["task", "setting", "value", "range", "meaning"])


def _range(field: FieldInfo) -> str:
    bounds = ((word, getattr(bound, kind, None)) for kind, word in _BOUNDS.items() for bound in field.metadata)
    return " ".join(f"{word} {value:,.10g}" for word, value in bounds if value is not None)
