"""Topics from lists' names: "SF-Foodies" gives sf and foodies, which is one topic with foodie."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import regex

from knownfor.text.grammar import fold

ERASED = "[erased]"
"""It stands where the name of an erased account was, and is no topic."""

Run = tuple[str, ...]
"""Words that stand side by side in a name, with no filler or punctuation between them."""

_HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(
    rf"""(?V1x) [{_HAN_AND_KANA}]+
        | [[\p{{L}}\p{{N}}]--[{_HAN_AND_KANA}]] [[\p{{L}}\p{{M}}\p{{N}}]--[{_HAN_AND_KANA}]]*
          (?:\+\+|\#(?!\w)|&\p{{L}}\b)?"""
)
_UNSPACED_WORD = regex.compile(rf"[{_HAN_AND_KANA}]")
_WITHIN_A_RUN = regex.compile(r"[\s_]+|-")
_CAMEL_CASE_BREAK = regex.compile(r"(?<=\p{Ll}{2}|\bMy|\bmy)(?=\p{Lu}[\p{Ll}\p{Lu}])|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{3})")
_POSSESSIVE = regex.compile(r"['’](?:s|m|ve|re|d|ll|t)\b|\b[ld]['’](?=\p{L})", regex.IGNORECASE)
# Japanese and Chinese have no spaces: these words, and particles between nouns, part the others.
_UNSPACED_FILLER = regex.compile(
    r"(?<!\p{Katakana})リスト|スターターパック|お気に入り|好きな|関連|関係(?:者|$)|界隈|アカウント|その他|の人(?:たち|達)?$|[系用垢]$|列表|名单|相关|我的"
    r"|(?<=[\p{Han}\p{Katakana}ー]|^)[のとや](?=[\p{Han}\p{Katakana}]|$)"
)
_FILLER = frozenset(
    """a about account accounts all also an and any are as at awesome be best by can cool do don etc fav fave favorite
    favorites favourite favourites faves favs folks follow followed following follows for from good great have i in
    interesting is it just know like list lists love me misc miscellaneous more most must my need not of on or other
    others our peeps people ppl random related should so some stuff that the their these they things this those to
    top tweeps tweeters tweets twitter untitled us various very want we what who with worth you your
    al cuentas de del el en favoritos gente interesante interesantes la las lista listas los mi mis otros para por que
    sobre un una varios y com da das dos e em meu meus minha minhas os outros pessoas um uma
    au aux autres comptes des du et favoris gens le les liste ma mes mon pour sur une
    andere aus der die ein eine für leute mein meine mit sonstiges und von zu
    altri dei della di gli il miei per een het lijst mijn van voor dan yang ve
    в и для мои мой на о список разное 리스트 목록 관련
    من في و عن على إلى الى مع قائمة القائمة قائمتي مفضلة المفضلة حسابات أخرى اخرى""".split()  # noqa: SIM905
)
_ACRONYMS = frozenset({"IT", "LA", "UN", "US", "WHO"})
"""Filler in lower case, and subjects in capitals."""
_PHRASES = {
    phrase.replace(" ", ""): phrase
    for phrase in regex.split(
        r",\s+",
        """artificial intelligence, bay area, big data, climate change, data science, formula 1, hip hop, hong kong,
        human rights, las vegas, los angeles, machine learning, mental health, middle east, new york, new zealand,
        open source, public health, real estate, san diego, san francisco, sci fi, science fiction, silicon valley,
        social media, south africa, star wars, venture capital, video games, white house""",
    )
}
_PLATFORM_WORDS = [
    phrase.split()
    for phrase in """starter pack, starter packs, starterpack, starterpacks, starter kit, starter paket, startpaket,
        starterpaket, startpakket, kit de démarrage, pack de démarrage, pack de inicio, paquete de inicio,
        pacote inicial, bluesky, bsky""".split(",")  # noqa: SIM905
]
"""What platforms call themselves and their lists. Other such wording is learnt from the data."""
_STARTS_OF_PLATFORM_WORDS = frozenset(phrase[0] for phrase in _PLATFORM_WORDS)
_BRANDS = frozenset(
    """biotech bluesky devops edtech fintech github javascript linkedin macos openai playstation tiktok typescript
    wordpress youtube youtuber youtubers""".split()  # noqa: SIM905
)
_NOT_PLURALS = frozenset(
    """aids blues commons customs economics electronics ethics genetics goods graphics mars news physics politics reds
    states windows""".split()  # noqa: SIM905
)
_PLURAL_ENDINGS = [
    (regex.compile(ending), singular)
    for ending, singular in (
        (r"(?<=\w\w[^su\W])s$", ""),
        (r"(?<=\w\w)ies$", "y"),
        (r"(?<=\w(?:ss|x|ch|sh|\wo|\wor|\wal|ion))es$", ""),
        (r"(?<=^\p{L}{4,})\d\d?$", ""),
    )
]
# Arabic is written with or without its short vowels, its stretching stroke and the hamza on an alef.
_ACCENTS = regex.compile(
    r"(?<=[a-mo-z])[\u0300-\u036f]+|[\u064b-\u0652\u0640]|(?<=\u0627[\u064b-\u0652]*)[\u0653-\u0655]"
)
_ARABIC_ARTICLE = regex.compile(r"\u0648?(\u0627\u0644(\p{L}{3,}))")
"""Al-, perhaps after wa- (and)."""


def topics_of(list_name: str) -> tuple[str, ...]:
    """The name's distinct words in lower case, without numbers and words that say nothing about a subject."""
    return tuple(dict.fromkeys(word for run in runs_of(list_name) for word in run))


def runs_of(list_name: str, kept: Collection[str] = ()) -> tuple[Run, ...]:
    """The same words, as they stand together. Those that are `kept` stay even in a platform's own wording."""
    name = _POSSESSIVE.sub("/", unicodedata.normalize("NFKC", list_name.replace(ERASED, "/")))
    if not name.isascii():
        name = _UNSPACED_FILLER.sub("/", name)
    written, after_a_break = _written_words(name)
    in_capitals = name.isupper() and sum(map(str.isupper, written)) > 2
    words = [word.casefold() for word in written]
    platform_words = _platform_words(words)
    runs: list[list[str]] = [[]]
    at = 0
    while at < len(words):
        word = words[at]
        if after_a_break[at]:
            runs.append([])
        if at + 1 < len(words) and word + words[at + 1] in _PHRASES:
            runs += [[_PHRASES[word + words[at + 1]]], []]
            at += 2
            continue
        is_acronym = written[at] in _ACRONYMS and not in_capitals
        if (_is_filler(word) and not is_acronym) or (at in platform_words and word not in kept):
            runs.append([])
        elif word in _PHRASES or _UNSPACED_WORD.match(word):
            runs += [[_PHRASES.get(word, word)], []]
        else:
            runs[-1].append(word)
        at += 1
    return tuple(tuple(run) for run in runs if run)


def _written_words(name: str) -> tuple[list[str], list[bool]]:
    """The words, and for each whether more than a space or a hyphen comes before it."""
    words: list[str] = []
    after_a_break: list[bool] = []
    end = 0
    for found in _WORD.finditer(name):
        parts = _split_camel_case(found[0])
        words += parts
        after_a_break += [not _WITHIN_A_RUN.fullmatch(name, end, found.start())] + [False] * (len(parts) - 1)
        end = found.end()
    return words, after_a_break


def _platform_words(words: list[str]) -> set[int]:
    """Their places."""
    places: set[int] = set()
    for at, word in enumerate(words):
        if word in _STARTS_OF_PLATFORM_WORDS:
            for phrase in _PLATFORM_WORDS:
                if words[at : at + len(phrase)] == phrase:
                    places.update(range(at, at + len(phrase)))
    return places


def _split_camel_case(word: str) -> list[str]:
    return [word] if word.islower() or word.casefold() in _BRANDS else _CAMEL_CASE_BREAK.split(word)


def _is_filler(word: str) -> bool:
    stem = word.rstrip("0123456789")
    return word.isdigit() or word in _FILLER or (len(stem) > 2 and stem in _FILLER)


def simpler_forms(topic: str) -> Iterator[str]:
    """What the topic might be a variant of: itself without accents, and that without a plural, number or article."""
    plain = topic.casefold()
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", plain)))
    yield plain
    if with_article := _ARABIC_ARTICLE.fullmatch(plain):
        yield from reversed(with_article.groups())
    if (plain.endswith("s") or plain[-1:].isdigit()) and plain not in _NOT_PLURALS:
        yield from (ending.sub(singular, plain) for ending, singular in _PLURAL_ENDINGS if ending.search(plain))


def unify(given: Iterable[str], from_names: Mapping[str, int]) -> dict[str, str]:
    """Each spelling's topic. Given topics join only across letter case, spelt as they first sort.

    Words from lists' names, given with their numbers of listings, also join their variants, but only those that occur:
    nothing is cut down to a stem. Variants take the name of a given topic among them, or else of the commonest.
    """
    given = sorted(given)
    given_spelling = {topic.casefold(): topic for topic in reversed(given)}
    root_of = roots([*given_spelling, *from_names])

    name_of_root: dict[str, str] = {}
    for word in sorted(root_of, key=lambda word: (word not in given_spelling, -from_names.get(word, 0), word)):
        name_of_root.setdefault(root_of[word], given_spelling.get(word, word))
    topics = {word: given_spelling.get(word) or name_of_root[root_of[word]] for word in from_names}
    return topics | {topic: given_spelling[topic.casefold()] for topic in given}


def roots(words: list[str]) -> dict[str, str]:
    """For each word, its simplest form that is among the words too. Variants of one topic share it."""
    forms = {word: list(simpler_forms(word)) for word in words}
    present = {plain for plain, *_ in forms.values()}
    parent = {}
    for word, (plain, *simpler) in forms.items():
        parent[word] = next((form for form in simpler if form in present), plain)
    # Two steps, as from cats2 to cats to cat.
    return {word: parent.get(form, form) for word, form in parent.items()}


def corrected(topics: Mapping[str, str], changes: Sequence[tuple[str, str | None]]) -> dict[str, str]:
    """`topics` after each change in turn: a new name, which merges if it is taken, or None, which hides.

    A change holds for a topic under any of its spellings, as an import may make another one the commonest.
    """
    if not changes:
        return dict(topics)
    key_of_spelling = {fold(spelling): topic.casefold() for spelling, topic in topics.items()}
    key_of_spelling |= {spelling.casefold(): topic.casefold() for spelling, topic in topics.items()}

    def key_of(name: str) -> str:
        return key_of_spelling.get(name.casefold()) or key_of_spelling.get(fold(name), name.casefold())

    names = {topic.casefold(): topic for topic in topics.values()}
    originals = {key: [key] for key in names}  # The uncorrected topics that each present one is made of.
    for topic, replacement in changes:
        moved = originals.pop(key_of(topic), [])
        if moved and replacement is not None:
            target = key_of(replacement)
            originals.setdefault(target, []).extend(moved)
            names[target] = replacement
    new_name = {original: names[key] for key, merged in originals.items() for original in merged}
    return {spelling: new_name[topic.casefold()] for spelling, topic in topics.items() if topic.casefold() in new_name}
