"""Taking an account's names out of other people's text."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import regex

from knownfor.text import grammar, names
from knownfor.text.topics import ERASED

_SHORTEST_SURE_NUMBER = 8
_SHORTEST_SURE_NAME = 5
_SHORTEST_NAME_IN_PATH = 3
# On Bluesky a hashtag may go on after a hyphen.
_HASHTAG = grammar.compiled(rf"(?P<plain>{grammar.HASHTAG})(?P<rest>(?:-\w+)*)")
_PROFILE_LINK_START = r"(?<![\w.-])(?:https?://)?[\w.-]+\.[a-z]{2,}/(?:profile/|users?/|u/)?@?"


@dataclass(frozen=True)
class Mentions:
    names: Collection[str]
    """Ids and handles, in lower case and without a leading @."""
    spellings: Collection[str] = ()
    """The spellings of its handles and display names that mean this account when they stand in a list's name."""
    topics: Collection[str] = ()
    """The topics that came only of those spellings."""
    hashtags: Collection[str] = ()
    """The spellings of its whole names, which mean this account as a hashtag too."""

    def removed(self, text: str) -> str:
        """Mentions, links and hashtags go. So does a bare name, unless it could be a word or a number."""
        if self.hashtags and "#" in text:
            text = _HASHTAG.sub(self._hashtag_replacement, text)
        return self._in_text.sub(self._replacement, text) if self.names else text

    def removed_from_title(self, title: str) -> str:
        """A list's name, a topic or a tag loses every spelling of the account's names too."""
        if title.casefold() in self.topics:
            return ERASED
        if not any(map(names.spelling_of(title).__contains__, self._traces)):
            return title
        if self.topics and title.islower():  # It may be a phrase that was learnt from lists' names.
            title = " ".join(ERASED if word in self.topics else word for word in title.split(" "))
        title = names.replaced(self.removed(title), self.spellings, ERASED)
        return names.replaced_within_words(title, self._glued, ERASED)

    @cached_property
    def _traces(self) -> set[str]:
        """A title that is to change has one of these in its spelling, which is quick to see."""
        return set(map(names.spelling_of, [*self.names, *self.spellings, *self.topics]))

    @cached_property
    def _glued(self) -> list[str]:
        """A well-known name within a longer word, as in "austinfood", is as likely to be about something else."""
        return [spelling for spelling in self.spellings if not names.is_proper_noun(spelling)]

    def removed_from_path(self, path: str) -> str:
        """A file that is named after an account may join the name to anything."""
        long_enough = _any_of([name for name in self.names if len(name) >= _SHORTEST_NAME_IN_PATH])
        path = re.sub(rf"(?<![^\W_])(?:{long_enough})(?![^\W_])", ERASED, path, flags=re.IGNORECASE)
        return names.replaced(path, self.spellings, ERASED)

    def _hashtag_replacement(self, found: "regex.Match[str]") -> str:
        if names.spelling_of(found[0]) in self.hashtags:
            return ERASED
        return str(ERASED + found["rest"] if names.spelling_of(found["plain"]) in self.hashtags else found[0])

    def _replacement(self, found: "regex.Match[str]") -> str:
        is_someone_else = found["mention"] and grammar.fold(found["mention"][1:]) not in self.names
        return str(found[0]) if is_someone_else else ERASED

    @cached_property
    def _in_text(self) -> "regex.Pattern[str]":
        unmistakable = [name for name in self.names if is_unmistakable(name)]
        in_links = [name for name in self.names if not name.isdigit() or name in unmistakable]
        # An account is known to have this name, so it counts even where it is longer than a usual handle.
        as_written = rf"(?={grammar.MENTION}).(?:{_any_of(self.names)}){grammar.NAME_END}"
        link = rf"{_PROFILE_LINK_START}(?:{_any_of(in_links)}){grammar.NAME_END}(?!-)\S*"
        bare = rf"(?<![\w#＃@＠])(?:{_any_of(unmistakable)}){grammar.NAME_END}"
        return grammar.compiled(f"{as_written}|(?P<mention>{grammar.MENTION})|{link}|{bare}")


def is_unmistakable(name: str) -> bool:
    """Whether an id or handle can be neither a word nor an everyday number."""
    if name.isdigit():
        return len(name) >= _SHORTEST_SURE_NUMBER
    return len(name) >= _SHORTEST_SURE_NAME and bool(re.search(r"[\d_.:@]", name))


def _any_of(texts: Collection[str]) -> str:
    """A pattern that matches the longest of them. It matches nothing if there are none."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
