"""The stance estimators by name."""

from knownfor.core.task import Preset
from knownfor.tasks.biaswatch.estimators.base import Estimator
from knownfor.tasks.biaswatch.estimators.camps import Camps
from knownfor.tasks.biaswatch.estimators.clustering import Clustering
from knownfor.tasks.biaswatch.estimators.consistency import Consistency
from knownfor.tasks.biaswatch.estimators.propagation import Propagation
from knownfor.tasks.biaswatch.estimators.sentiment import Sentiment
from knownfor.tasks.biaswatch.estimators.svm import WeakSvm

PRESETS: dict[str, Preset[Estimator]] = {
    "camps": Preset("Learns both camps' words, reposts and sizes", Camps(expansion="none")),
    "uop": Preset("Opinion propagation that may doubt an anchor", Propagation()),
    "uop-links": Preset("Propagation over text and reposts", Propagation(iterations=0)),
    "uop-content": Preset("Propagation over text alone", Propagation(iterations=0, repost_weight=0)),
    "lcgc": Preset("Label spreading with local and global consistency", Consistency()),
    "wsvm": Preset("An SVM trained on the anchors", WeakSvm()),
    "uccl": Preset("Two clusters by text and reposts", Clustering(repost_weight=0.1)),
    "ucc": Preset("Two clusters by text", Clustering(repost_weight=0)),
    "vader": Preset("Positive or negative tone, by the VADER lexicon", Sentiment(expansion="none")),
}
