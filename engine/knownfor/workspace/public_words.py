"""Which of the accounts' names are also public words: many authors' posts use them, and not for a person."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.text import names
from knownfor.workspace.storage.derived import derive

_FEWEST_HASHTAG_AUTHORS = 5
_FEWEST_WORD_AUTHORS = 10
_MOST_POSTS_FOR_HASHTAGS = 200_000
_MOST_POSTS_FOR_WORDS = 20_000
_LOWER_CASE_SHARE = 0.75
_LONGEST_ABBREVIATION = 5
_SMALLEST_CITY = 500_000
_PLACES_THAT_NAME_PEOPLE = frozenset(
    """adelaide aden alberta alexandria angus austin brandenburg brittany brooklyn carolina chad charlotte chiba
    clare columbus dakota dallas denver devon diana dominica georgia guerrero hamilton hesse hidalgo houston
    india israel jordan kawasaki kennedy kent kerry kingston kirov kobe lara leon lima lori madeira mara medina
    mendoza milan miranda natal orlando paris phoenix rosario sakai salvador samara santiago serra shiraz sofia
    sydney trujillo valencia valenzuela victoria virginia washington""".split()  # noqa: SIM905
)

_SPELLING = "replace(strip_accents(lower(written)), '_', '')"
_SOME_POSTS = """(SELECT author, text FROM posts WHERE repost_of_author IS NULL AND {}
                  ORDER BY hash(text), text LIMIT {})"""
_HASHTAGS = rf"""
    SELECT {_SPELLING} AS spelling, list(written ORDER BY written) AS written FROM (
        SELECT author, text, unnest(regexp_extract_all(text, '#([\pL\pM\pN_]+)', 1)) AS written
        FROM {_SOME_POSTS.format("contains(text, '#')", _MOST_POSTS_FOR_HASHTAGS)})
    GROUP BY spelling HAVING count(DISTINCT author) >= {_FEWEST_HASHTAG_AUTHORS}
        AND avg(contains(lower(text), '@' || lower(written))::INTEGER) < 0.5"""
"""Those that many authors use, mostly without mentioning the account of that name."""
# Only someone who gives a capital to another word in mid-sentence shows that this one has none.
_USES_CAPITALS = r"regexp_matches(text, '\p{Ll} \p{Lu}\p{Ll}')"
_WORDS = rf"""
    SELECT {_SPELLING} AS spelling FROM (
        SELECT author, unnest(regexp_extract_all(text, ' (\pL[\pL\pM]+)', 1)) AS written
        FROM {_SOME_POSTS.format(_USES_CAPITALS, _MOST_POSTS_FOR_WORDS)})
    GROUP BY spelling HAVING count(DISTINCT author) >= {_FEWEST_WORD_AUTHORS}
        AND avg((written = lower(written) AND written != upper(written))::INTEGER) >= {_LOWER_CASE_SHARE}"""
"""Those that many authors write in lower case, as they do not write a name."""


class _Hashtag(NamedTuple):
    spelling: str
    written: list[str]
    """Each use of it."""

    @property
    def is_abbreviation(self) -> bool:
        in_capitals = sum(map(str.isupper, self.written))
        is_short = len(self.spelling) <= _LONGEST_ABBREVIATION
        return is_short and 2 * in_capitals > len(self.written) and not names.is_proper_noun(self.spelling)

    @property
    def is_plain_phrase(self) -> bool:
        return names.is_plain_phrase(self.words)

    @property
    def words(self) -> list[str]:
        """As most of those divide it who divide it at all."""
        divided = Counter(tuple(names.words_of(text)) for text in self.written)
        return list(max(divided, key=lambda words: (len(words) > 1, divided[words])))


def public_words(db: DuckDBPyConnection, spellings: Collection[str]) -> set[str]:
    """Those of the spellings that are ordinary words of any language, large places, or common hashtags for no person.

    The table of `names.index_names` must be there.
    """
    if not spellings or not db.execute("FROM post_rows LIMIT 1").fetchall():
        return set()
    db.register("borne", pa.table({"spelling": pa.array(spellings, pa.string())}))
    derive(db, "lower_case_words", lambda: _WORDS)
    derive(db, "common_hashtags", lambda: _HASHTAGS)
    words = {word for (word,) in db.execute("FROM lower_case_words SEMI JOIN borne USING (spelling)").fetchall()}
    hashtags = [
        _Hashtag(*row) for row in db.execute("FROM common_hashtags SEMI JOIN borne USING (spelling)").fetchall()
    ]
    impersonal = {hashtag.spelling for hashtag in hashtags if hashtag.is_abbreviation or hashtag.is_plain_phrase}
    impersonal |= _large_places(spellings)
    display_names = _display_names(db, impersonal)
    return words | {spelling for spelling in impersonal if not _are_mostly_people(spelling, display_names[spelling])}


def _large_places(spellings: Collection[str]) -> set[str]:
    """Those that are the own name of a country, a region or a large city."""
    from knownfor.geo.cities import cities
    from knownfor.geo.geocoder import geocode

    large_cities = set(cities().label[cities().population >= _SMALLEST_CITY])
    found = set()
    # Many lesser places are named after people, or people after them. The word list has only the well-known ones.
    for spelling in filter(names.is_proper_noun, set(spellings) - _PLACES_THAT_NAME_PEOPLE):
        place = geocode(spelling)
        is_large = place and (place.precision in ("country", "region") or place.name in large_cities)
        if place and is_large and names.spelling_of(place.name.partition(",")[0]) == spelling:
            found.add(spelling)
    return found


def _display_names(db: DuckDBPyConnection, spellings: set[str]) -> Mapping[str, list[str]]:
    """Of the accounts that bear each spelling."""
    query = """SELECT spelling, list(DISTINCT name) FROM name_spellings JOIN account_keys USING (account_id)
               JOIN resolved_account_rows USING (account)
               WHERE name IS NOT NULL AND list_contains(?::VARCHAR[], spelling) GROUP BY spelling"""
    return defaultdict(list, db.execute(query, [list(spellings)]).fetchall() if spellings else [])


def _are_mostly_people(spelling: str, display_names: Sequence[str]) -> bool:
    """ "Texas Tribune" is no person, and "Ana Texas" is one."""
    others = (names.words_of(names.replaced(name, {spelling}, " ")) for name in display_names)
    people = sum(bool(words) and not names.is_plain_phrase(words) for words in others)
    return people > 0 and 2 * people >= len(display_names)
