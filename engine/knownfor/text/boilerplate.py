"""Learning which words curators add to a list's name whatever its subject, such as a language's "starter pack"."""

from collections import Counter
from itertools import chain

from knownfor.text import names
from knownfor.text.phrases import Named, is_label

_FEWEST_SUBJECTS = 5
_FEWEST_CURATORS = 3
_COMMON_SHARE = 1 / 3
_NEARLY_ALL = 0.75
_SELDOM = 0.1
_SHARE_ALSO_WITHOUT = 1 / 3
_MOSTLY = 0.5


def find_boilerplate(named: list[Named]) -> set[str]:
    """The words that stand in many names, beside many subjects, and add nothing to them."""
    wordings = [(frozenset(chain.from_iterable(own.runs)), own.curators) for own in named if own.runs]
    distinct = {words for words, _ in wordings}
    uses = Counter(chain.from_iterable(distinct))
    common = {word for word, count in uses.items() if count >= max(_COMMON_SHARE * len(distinct), _FEWEST_SUBJECTS)}

    boilerplate = set()
    for word in common:
        subjects = {words - common for words in distinct if word in words} - {frozenset()}
        users = set(chain.from_iterable(curators for words, curators in wordings if word in words))
        alone = set(chain.from_iterable(curators for words, curators in wordings if word in words <= common))
        if len(subjects) < _FEWEST_SUBJECTS or len(users) < _FEWEST_CURATORS or len(alone) > _SELDOM * len(users):
            continue
        # In "Austin food" and "Boston food", the common word is the subject.
        if is_label(word) or sum(all(map(is_label, subject)) for subject in subjects) >= _MOSTLY * len(subjects):
            continue
        is_optional = len(subjects & distinct) >= _SHARE_ALSO_WITHOUT * len(subjects)
        # English filler is known, so an English word in nearly all names is what the whole study is about.
        is_everywhere = uses[word] >= _NEARLY_ALL * len(distinct) and not names.is_english(word)
        if is_optional or is_everywhere:
            boilerplate.add(word)
    return boilerplate
