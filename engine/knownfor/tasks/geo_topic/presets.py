"""The geo-topic models by name."""

from knownfor.core.task import Preset
from knownfor.tasks.geo_topic.bhuf import Bhuf
from knownfor.tasks.geo_topic.blend import PairBlend
from knownfor.tasks.geo_topic.bnbcp import Bnbcp
from knownfor.tasks.geo_topic.bptf import Bptf
from knownfor.tasks.geo_topic.model import GeoTopicModel
from knownfor.tasks.geo_topic.pitf import Pitf
from knownfor.tasks.geo_topic.products import OwnTagsAndPlaces, TwoWay

_CONTEXT = Bhuf(use_places=True, use_follows=True)

PRESETS: dict[str, Preset[GeoTopicModel]] = {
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
}
