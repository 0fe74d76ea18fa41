"""Topics from lists' names: "SF-Foodies" gives sf and foodies, which is one topic with foodie."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(
    rf"""(?V1x) [{_UNSPACED}]+
        | [[\p{{L}}\p{{N}}]--[{_UNSPACED}]] [[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]* (?:\+\+|\#(?!\w)|&\p{{L}}\b)?"""
)
_HUMP = regex.compile(r"(?<=\p{Ll}{2}|\bMy|\bmy)(?=\p{Lu}[\p{Ll}\p{Lu}])|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{3})")
_POSSESSIVE = regex.compile(r"['’](?:s|m|ve|re|d|ll|t)\b|\b[ld]['’](?=\p{L})", regex.IGNORECASE)
# Japanese and Chinese have no spaces: these words, and particles between nouns, part the others.
_UNSPACED_FILLER = regex.compile(
    r"(?<!\p{Katakana})リスト|お気に入り|好きな|関連|関係(?:者|$)|界隈|アカウント|その他|の人(?:たち|達)?$|[系用垢]$|列表|名单|相关|我的"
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
    name = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", list_name))
    if not name.isascii():
        name = _UNSPACED_FILLER.sub(" ", name)
    written = [part for word in _WORD.findall(name) for part in _parts(word)]
    shouted = name.isupper() and sum(map(str.isupper, written)) > 2
    words, topics, at = [word.casefold() for word in written], [], 0
    while at < len(words):
        if len(pair := words[at : at + 2]) == 2 and "".join(pair) in _PHRASES:
            topics.append(_PHRASES["".join(pair)])
            at += 1
        elif (written[at] in _ACRONYMS and not shouted) or not _is_filler(words[at]):
            topics.append(_PHRASES.get(words[at], words[at]))
        at += 1
    return tuple(dict.fromkeys(topics))


def _parts(word: str) -> list[str]:
    return [word] if word.islower() or word.casefold() in _BRANDS else _HUMP.split(word)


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
    spelt = {topic.casefold(): topic for topic in reversed(given)}
    forms = {word: list(simpler_forms(word)) for word in [*spelt, *from_names]}
    present = {plain for plain, *_ in forms.values()}
    family = {word: next((s for s in simpler if s in present), plain) for word, (plain, *simpler) in forms.items()}
    family = {word: family.get(root, root) for word, root in family.items()}  # cats2, cats, cat
    leaders: dict[str, str] = {}
    for word in sorted(forms, key=lambda word: (word not in spelt, -from_names.get(word, 0), word)):
        leaders.setdefault(family[word], spelt.get(word, word))
    topics = {word: spelt.get(word) or leaders[family[word]] for word in from_names}
    return topics | {topic: spelt[topic.casefold()] for topic in given}


def corrected(topics: Mapping[str, str], changes: Sequence[tuple[str, str | None]]) -> dict[str, str]:
    """`topics` after each change in turn: a new name, which merges if it is taken, or None, which hides.

    A change holds for a topic under any of its spellings, as an import may make another one the commonest.
    """
    if not changes:
        return dict(topics)
    identity = {spelling.casefold(): topic.casefold() for spelling, topic in topics.items()}
    names = {topic.casefold(): topic for topic in topics.values()}
    members = {key: [key] for key in names}
    for topic, replacement in changes:
        moved = members.pop(identity.get(topic.casefold(), topic.casefold()), [])
        if moved and replacement is not None:
            target = identity.get(replacement.casefold(), replacement.casefold())
            members.setdefault(target, []).extend(moved)
            names[target] = replacement
    now = {key: names[target] for target, keys in members.items() for key in keys}
    return {spelling: now[topic.casefold()] for spelling, topic in topics.items() if topic.casefold() in now}
