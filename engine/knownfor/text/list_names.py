"""The topics of all lists' names together: what several curators write shows the phrases and the boilerplate."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Set
from itertools import chain, groupby

from knownfor.text.boilerplate import find_boilerplate
from knownfor.text.phrases import Joined, Named, join_phrases
from knownfor.text.topics import Run, roots, runs_of, simpler_forms

_FEWEST_FOR_A_BROAD_TOPIC = 5


def topics_of_names(curators: Mapping[str, Set[int]], corrected: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
    """Each name's topics.

    Args:
        curators: For each name, who has a list of that name.
        corrected: The topics that the analyst has renamed or hidden. Each stays a topic whatever is learnt, so that
            its correction keeps its effect.
    """
    wanted = {topic.casefold() for topic in corrected}
    phrases = {tuple(topic.split()) for topic in wanted if " " in topic}
    topics = _learn(curators, phrases, set())
    if not wanted:
        return topics
    present = {form for topic in set(chain.from_iterable(topics.values())) for form in simpler_forms(topic)}
    lost = {topic for topic in wanted if " " not in topic and present.isdisjoint(simpler_forms(topic))}
    return _learn(curators, phrases, lost) if lost else topics


def _learn(curators: Mapping[str, Set[int]], phrases: set[Run], kept: set[str]) -> dict[str, tuple[str, ...]]:
    """The `kept` words are neither dropped nor joined, except in the given `phrases`."""
    runs = {name: runs_of(name, kept) for name in curators}
    words = {word for own in runs.values() for run in own for word in run}
    # Plurals and accents are counted together.
    root_of = roots([*words, *kept, *chain.from_iterable(phrases)])
    kept_roots = {root_of[word] for word in kept}
    fixed = {tuple(root_of[word] for word in phrase) for phrase in phrases}

    named = [Named(tuple(tuple(map(root_of.__getitem__, run)) for run in runs[name]), curators[name]) for name in runs]
    boilerplate = find_boilerplate(named) - kept_roots - set(chain.from_iterable(fixed))
    named = [Named(_without(own.runs, boilerplate), own.curators) for own in named]
    joined = join_phrases(named, fixed, kept_roots)
    alone = _curators_of_single_topics(joined)

    topics = {}
    for name, own in zip(runs, joined, strict=True):
        written = (word for run in runs[name] for word in run if root_of[word] not in boilerplate)
        found = []
        for unit in chain.from_iterable(own.runs):
            spelt = [next(written) for _ in unit]
            found.append(" ".join(spelt))
            if len(unit) > 1:
                # "Local news" is still news, where more curators have a list that is called just that.
                enough = max(len(alone.get(unit, ())), _FEWEST_FOR_A_BROAD_TOPIC)
                found += [word for word in spelt if len(alone.get((root_of[word],), ())) >= enough]
        topics[name] = found
    return _with_glued_phrases(topics)


def _without(runs: tuple[Run, ...], dropped: set[str]) -> tuple[Run, ...]:
    """A dropped word breaks its run in two."""
    if not dropped:
        return runs
    return tuple(tuple(words) for run in runs for out, words in groupby(run, dropped.__contains__) if not out)


def _curators_of_single_topics(joined: list[Joined]) -> dict[Run, set[int]]:
    """For each word or phrase, who has a list with no other topic."""
    curators: dict[Run, set[int]] = defaultdict(set)
    for own in joined:
        units = list(chain.from_iterable(own.runs))
        if len(units) == 1:
            curators[units[0]] |= own.curators
    return curators


def _with_glued_phrases(topics: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """#politicalscience is the phrase too."""
    phrases = {topic.replace(" ", ""): topic for own in topics.values() for topic in sorted(own) if " " in topic}
    return {name: tuple(dict.fromkeys(phrases.get(topic, topic) for topic in own)) for name, own in topics.items()}
