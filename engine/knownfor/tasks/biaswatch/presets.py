"""The stance estimators by name."""

from knownfor.core.task import Preset
from knownfor.tasks.biaswatch.estimators.base import Estimator
from knownfor.tasks.biaswatch.estimators.camps.model import Camps
from knownfor.tasks.biaswatch.estimators.clustering import Clustering
from knownfor.tasks.biaswatch.estimators.consistency import Consistency
from knownfor.tasks.biaswatch.estimators.propagation import Propagation
from knownfor.tasks.biaswatch.estimators.sentiment import Sentiment
from knownfor.tasks.biaswatch.estimators.svm import WeakSvm

PRESETS: dict[str, Preset[Estimator]] = {
    "camps": Preset(
        "Learns both camps' words and ties, and your labels. It gives a side only on evidence", Camps(expansion="none")
    ),
    "uop": Preset("Spreads the sides over similar text and reposts, and may overrule a seed's user", Propagation()),
    "uop-links": Preset("Spreads the sides over similar text and reposts", Propagation(iterations=0)),
    "uop-content": Preset("Spreads the sides over similar text alone", Propagation(iterations=0, repost_weight=0)),
    "lcgc": Preset("Spreads each side apart, and takes their difference (label spreading)", Consistency()),
    "wsvm": Preset("Learns the words of the seeds' users, with a support vector machine", WeakSvm()),
    "uccl": Preset("Cuts the authors into two clusters, by text and reposts", Clustering(repost_weight=0.1)),
    "ucc": Preset("Cuts the authors into two clusters, by text", Clustering(repost_weight=0)),
    "vader": Preset("Takes a positive or negative tone for the side, in English only", Sentiment(expansion="none")),
}
