"""Every task and model that Knownfor offers."""

from dataclasses import replace

import pandas as pd

from knownfor.biaswatch import task as biaswatch
from knownfor.biaswatch.estimators.camps import Camps
from knownfor.biaswatch.estimators.clustering import Clustering
from knownfor.biaswatch.estimators.consistency import Consistency
from knownfor.biaswatch.estimators.propagation import Propagation
from knownfor.biaswatch.estimators.sentiment import Sentiment
from knownfor.biaswatch.estimators.svm import WeakSvm
from knownfor.errors import InputError, suggest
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

TASKS = {task.name: task for task in (RECOMMEND, TEST_RECOMMEND, BIASWATCH)}
_LISTED = (RECOMMEND, BIASWATCH)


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
        (task, setting, str(getattr(model, setting)), field.description)
        for task, model in models
        for setting, field in type(model).model_fields.items()
    ]
    return pd.DataFrame(rows, columns=["task", "setting", "value", "meaning"])
