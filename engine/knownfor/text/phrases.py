"""Learning which neighbouring words in lists' names are one topic, as in "Political Science".

All counts are of curators, so that one person's habit makes no phrase.
"""

from collections import Counter, defaultdict
from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

from knownfor.text import names
from knownfor.text.topics import Run

Unit = Run
"""One word, or the words of a phrase."""
_Pair = tuple[Unit, Unit]

_MOST_WORDS = 4
_FEWEST_CURATORS = 2
_FEWEST_WITH_ONE_NAME = 3
"""Two curators are enough only if the pair stands in different names."""
_MUTUAL_SHARE = 0.5
_ONE_SIDED_SHARE = 0.2
_SELDOM = 0.1
_FEWEST_WITH_A_LABEL = 5
_SHARE_WITH_A_LABEL = 0.8
_LONGEST_ABBREVIATION = 3


class Named(NamedTuple):
    """One name's words, and who has a list of that name."""

    runs: tuple[Run, ...]
    curators: Set[int]


class Joined(NamedTuple):
    runs: list[list[Unit]]
    curators: Set[int]


def join_phrases(named: list[Named], fixed: set[Run], apart: set[str]) -> list[Joined]:
    """Each name with its phrases joined. The `fixed` ones are joined first, and the words `apart` join no other."""
    joined = [Joined([_with_fixed(run, fixed) for run in own.runs], own.curators) for own in named]
    closed = fixed | {(word,) for word in apart}
    for _ in range(_MOST_WORDS - 1):
        counts = _Counts(joined)
        strengths = {pair: len(curators) for pair, curators in counts.pairs.items() if counts.is_phrase(pair)}
        strengths = {pair: strength for pair, strength in strengths.items() if closed.isdisjoint(pair)}
        if not strengths:
            break
        joined = [Joined([_with_pairs(run, strengths) for run in own.runs], own.curators) for own in joined]
    return joined


class _Counts:
    """Who uses each unit and each pair of neighbours."""

    def __init__(self, joined: list[Joined]) -> None:
        self.users: dict[Unit, set[int]] = defaultdict(set)
        self.alone: dict[Unit, set[int]] = defaultdict(set)
        self.pairs: dict[_Pair, set[int]] = defaultdict(set)
        self.names: Counter[_Pair] = Counter()
        for own in joined:
            for run in own.runs:
                if len(run) == 1:
                    self.alone[run[0]] |= own.curators
                for unit in run:
                    self.users[unit] |= own.curators
                for pair in pairwise(run):
                    self.pairs[pair] |= own.curators
                    self.names[pair] += 1

    def is_phrase(self, pair: _Pair) -> bool:
        first, second = pair
        together = len(self.pairs[pair])
        if together < (_FEWEST_CURATORS if self.names[pair] > 1 else _FEWEST_WITH_ONE_NAME):
            return False
        if len(first) + len(second) > _MOST_WORDS or len(self.pairs.get((second, first), ())) > _SELDOM * together:
            return False
        shares = [together / len(self.users[unit]) for unit in pair]
        labels = [_is_label(unit) for unit in pair]
        if labels[0] != labels[1]:
            # "New Orleans" is a phrase, and "Austin food" is two topics.
            return together >= _FEWEST_WITH_A_LABEL and min(shares) >= _SHARE_WITH_A_LABEL
        leans = [self._needs_company(unit) for unit in pair]
        if min(shares) > _MUTUAL_SHARE and any(leans):
            return True
        if any(labels) or len(first) + len(second) > 2:
            return False
        # In English the last word says what the members are: "Climate scientists" are still about climate.
        leans[1] = leans[1] and not names.is_english(second[0])
        return any(lean and share >= _ONE_SIDED_SHARE for lean, share in zip(leans, shares, strict=True))

    def _needs_company(self, unit: Unit) -> bool:
        """Whether it is hardly ever a topic by itself, as "political" is not."""
        return len(self.alone.get(unit, ())) <= _SELDOM * len(self.users[unit])


def _is_label(unit: Unit) -> bool:
    return all(map(is_label, unit))


def is_label(word: str) -> bool:
    """Whether it is a known name or an abbreviation, such as Austin or NYC. These mostly say where a list is about."""
    is_abbreviation = word.isascii() and len(word) <= _LONGEST_ABBREVIATION
    return (is_abbreviation or names.is_proper_noun(word)) and not names.is_english(word)


def _with_fixed(run: Run, fixed: set[Run]) -> list[Unit]:
    units = []
    at = 0
    while at < len(run):
        stop = next((stop for stop in range(len(run), at + 1, -1) if run[at:stop] in fixed), at + 1)
        units.append(run[at:stop])
        at = stop
    return units


def _with_pairs(run: list[Unit], strengths: dict[_Pair, int]) -> list[Unit]:
    """Of two pairs that overlap, the commoner is joined."""
    found = [(-strengths[pair], at) for at, pair in enumerate(pairwise(run)) if pair in strengths]
    starts: set[int] = set()
    for _, at in sorted(found):
        if starts.isdisjoint((at - 1, at + 1)):
            starts.add(at)
    return [unit + run[at + 1] if at in starts else unit for at, unit in enumerate(run) if at - 1 not in starts]
