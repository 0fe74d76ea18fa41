"""The recommenders by name. A paper's ablations are presets of one implementation."""

from knownfor.core.task import Preset
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.bpr import Bpr
from knownfor.tasks.recommend.ease import Ease
from knownfor.tasks.recommend.ials import Ials
from knownfor.tasks.recommend.neighbourhood import CuratorNeighbours, MemberNeighbours
from knownfor.tasks.recommend.popularity import ContextPopularity, Popularity
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.taper import Taper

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

PRESETS: dict[str, Preset[RecommendModel]] = {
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
