"""X keeps 30 characters of a profile's location, which often ends it in the middle of a name."""

from bisect import bisect_left
from itertools import takewhile

from knownfor.geo.gazetteer import Level, gazetteer
from knownfor.geo.single_names import LARGE_CITY, meanings_of
from knownfor.geo.spelling import key

_LIMIT = 30
_SHORTEST_START = 3
_MOST_NAMES = 300


def completions(text: str) -> list[str]:
    """What the text may have been, had it the length of one that was cut. Only its last part is completed."""
    # A cut that fell after a space leaves one character fewer.
    if not _LIMIT - 1 <= len(text) <= _LIMIT:
        return []
    before, comma, last = text.rpartition(",")
    start = key(last)
    if len(start) < _SHORTEST_START:
        return []
    keys = gazetteer().keys
    first = bisect_left(keys, start)
    longer = takewhile(lambda name: name.startswith(start), keys[first : first + _MOST_NAMES])
    names = [name for name in dict.fromkeys(longer) if name != start and (not comma or _can_end_an_address(name))]
    return [before + comma + name for name in names]


def _can_end_an_address(name: str) -> bool:
    places = (meaning.entry for meaning in meanings_of(name))
    return any(place.level is not Level.TOWN or place.population >= LARGE_CITY for place in places)
