"""The geo-topic models by name."""

from knownfor.core.task import Preset
from knownfor.tasks.geo_topic.baselines.bnbcp import Bnbcp
from knownfor.tasks.geo_topic.baselines.bptf import Bptf
from knownfor.tasks.geo_topic.baselines.pitf import Pitf
from knownfor.tasks.geo_topic.baselines.products import OwnTagsAndPlaces, TwoWay
from knownfor.tasks.geo_topic.bhuf import Bhuf
from knownfor.tasks.geo_topic.blend import PairBlend
from knownfor.tasks.geo_topic.model import GeoTopicModel

_CONTEXT = Bhuf(use_places=True, use_follows=True)

PRESETS: dict[str, Preset[GeoTopicModel]] = {
    "blend": Preset(
        "It combines curators, lists, tags and places, and learns from your own data how much each counts", PairBlend()
    ),
    "bhuf+": Preset(
        "It finds tags and places that go together, and learns from nearby members and shared followers", _CONTEXT
    ),
    "bhuf+-long": Preset(
        "It is bhuf+, run five times as long, as in the dissertation",
        _CONTEXT.changed({"iterations": 2000, "samples": 100}),
    ),
    "g-bhuf-2": Preset(
        "It finds tags and places that go together, and learns from nearby members", Bhuf(use_places=True)
    ),
    "s-bhuf-2": Preset(
        "It finds tags and places that go together, and learns from shared followers", Bhuf(use_follows=True)
    ),
    "bhuf-2": Preset("It finds groups of tags and places that go together, and which groups occur together", Bhuf()),
    "bhuf-1": Preset("It finds groups of tags and places that go together", Bhuf(upper_factors=0)),
    "bnbcp": Preset("It finds groups of tags and places that go together, by negative binomial factorisation", Bnbcp()),
    "bptf": Preset("It finds groups of tags and places that go together, by Poisson tensor factorisation", Bptf()),
    "pitf": Preset("It scores how well the member, the tag and the place suit each other, two at a time", Pitf()),
    "bpf": Preset("It predicts a member's tags and its places separately, and multiplies the two", TwoWay()),
    "own": Preset(
        "It pairs the tags that a member already has with the places that already list it", OwnTagsAndPlaces()
    ),
}
