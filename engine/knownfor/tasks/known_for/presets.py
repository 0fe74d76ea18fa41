"""The known-for models by name."""

from knownfor.core.task import Preset
from knownfor.tasks.known_for.baselines import Neighbours, OneVsRest, TagPopularity
from knownfor.tasks.known_for.bcpf import Bcpf
from knownfor.tasks.known_for.blend import TagBlend
from knownfor.tasks.known_for.profiler import KnownForModel
from knownfor.tasks.known_for.wsabie import Wsabie

PRESETS: dict[str, Preset[KnownForModel]] = {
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
}
