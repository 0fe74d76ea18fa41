"""The recommenders by name. A paper's ablations are presets of one implementation."""

from knownfor.core.task import Preset
from knownfor.tasks.recommend.baselines.ease import Ease
from knownfor.tasks.recommend.baselines.neighbours import CuratorNeighbours, MemberNeighbours
from knownfor.tasks.recommend.baselines.popularity import ContextPopularity, Popularity
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.bpr import Bpr
from knownfor.tasks.recommend.ials import Ials
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.taper import Taper

_ALL_FOLLOWS = {"curator_ties": True, "expert_ties": True, "follow_bias": True}
_TAPER_SIGNALS = {
    "taper": ("places, topics and follows", {"use_places": True, "use_topics": True, "use_follows": True}),
    "g-taper": ("places", {"use_places": True}),
    "t-taper": ("shared topics", {"use_topics": True}),
    "s-taper": ("follows", {"use_follows": True}),
}
_TAPER_CONTEXTS = {
    "": ("both", "as further evidence"),
    "-hom": ("homogeneous", "only to tell which curators, experts or topics are alike"),
    "-het": ("heterogeneous", "only to link curators, experts and topics with each other"),
}


def _taper_presets() -> dict[str, Preset[RecommendModel]]:
    presets: dict[str, Preset[RecommendModel]] = {}
    for name, (signals, switches) in _TAPER_SIGNALS.items():
        for ending, (context, purpose) in _TAPER_CONTEXTS.items():
            summary = f"It learns who lists whom on each topic, and uses {signals} {purpose}"
            presets[name + ending] = Preset(summary, Taper.checked({"context": context, **switches}))
    return presets


PRESETS: dict[str, Preset[RecommendModel]] = {
    "blend": Preset("It combines every signal, and learns from your own data how much each should count", Blend()),
    "gtef-s": Preset(
        "It learns from who lists whom, and from regions, topics and follows",
        Bpr(use_regions=True, use_topics=True, **_ALL_FOLLOWS),
    ),
    "gtef": Preset(
        "It learns from who lists whom, and from regions and topics", Bpr(use_regions=True, use_topics=True)
    ),
    "gef": Preset("It learns from who lists whom, and who is popular in each region", Bpr(use_regions=True)),
    "tef": Preset("It learns from who lists whom, and which topics each curator likes", Bpr(use_topics=True)),
    "mf-s": Preset("It learns from who lists whom, and from all follows", Bpr(**_ALL_FOLLOWS)),
    "mf-s1": Preset("It learns from who lists whom, and from follows among curators", Bpr(curator_ties=True)),
    "mf-s2": Preset("It learns from who lists whom, and from follows among experts", Bpr(expert_ties=True)),
    "mf-s3": Preset("It learns from who lists whom, and favours those whom a curator follows", Bpr(follow_bias=True)),
    "mf": Preset("It learns only from who lists whom, by matrix factorisation that is trained to rank", Bpr()),
    **_taper_presets(),
    "tf": Preset("It learns only from who lists whom on each topic, by tensor factorisation", Taper()),
    "ials": Preset("It learns only from who lists whom, by matrix factorisation with least squares", Ials()),
    "ease": Preset("It learns how strongly listing one member predicts listing another", Ease()),
    "ucf": Preset("It proposes the experts whom similar curators list", CuratorNeighbours()),
    "item-knn": Preset("It proposes experts who are often listed with the curator's members", MemberNeighbours()),
    "popularity-local": Preset(
        "It proposes the most listed experts on the curator's topics and in their region", ContextPopularity()
    ),
    "popularity-topic": Preset(
        "It proposes the most listed experts on the curator's topics", ContextPopularity(regions=1)
    ),
    "popularity": Preset("It proposes the most listed experts to everyone", Popularity()),
}
