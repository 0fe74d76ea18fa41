"""The known-for models by name."""

from knownfor.core.task import Preset
from knownfor.tasks.known_for.baselines.neighbours import Neighbours
from knownfor.tasks.known_for.baselines.one_vs_rest import OneVsRest
from knownfor.tasks.known_for.baselines.popularity import TagPopularity
from knownfor.tasks.known_for.baselines.wsabie import Wsabie
from knownfor.tasks.known_for.bcpf import Bcpf
from knownfor.tasks.known_for.blend import TagBlend
from knownfor.tasks.known_for.profiler import KnownForModel

PRESETS: dict[str, Preset[KnownForModel]] = {
    "blend": Preset("It combines every signal, and learns from your own data how much each should count", TagBlend()),
    "bcpf": Preset("It learns tags from an account's words, its region and the tags of those whom it follows", Bcpf()),
    "gc-pf": Preset("It learns tags from an account's words and its region", Bcpf(gamma=0)),
    "sc-pf": Preset(
        "It learns tags from words and follows, with a weight for each tag of each followed account", Bcpf(beta=0)
    ),
    "usc-pf": Preset(
        "It learns tags from words and follows, with one weight for each followed account",
        Bcpf(beta=0, influence="friend"),
    ),
    "nsc-pf": Preset(
        "It learns tags from words and follows, with the same weight for all followed accounts",
        Bcpf(beta=0, influence="single"),
    ),
    "c-pf": Preset("It learns tags from an account's words alone, by Poisson factorisation", Bcpf(beta=0, gamma=0)),
    "one-vs-rest": Preset("It learns which words point to each tag, by logistic regression", OneVsRest()),
    "wsabie": Preset(
        "It learns which words and tags belong together, and is trained to rank the right tags first", Wsabie()
    ),
    "knn-words": Preset("It proposes the tags of accounts that use the same words", Neighbours()),
    "knn-lda": Preset("It proposes the tags of accounts that write about the same subjects", Neighbours(factors=100)),
    "popularity": Preset("It proposes the commonest tags for everyone", TagPopularity()),
}
