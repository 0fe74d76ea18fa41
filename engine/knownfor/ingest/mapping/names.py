"""What the name of a column says."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from knownfor.ingest.mapping.layout import layouts

_LONGEST_NAME = 120
_WRAPPERS = {
    "data", "post", "tweet", "status", "record", "node", "item", "legacy", "source", "doc", "fields", "attributes",
    "result", "core", "snippet", "value", "message", "comment", "meta", "details", "info", "profile", "toot",
}  # fmt: skip
_AUTHORS = {"author", "user", "account", "owner", "creator", "poster", "from", "sender", "by", "actor", "postedby"}
_ORIGINALS = re.compile(r"retweet|reblog|repost")


def plain(name: str) -> str:
    """A column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name[:_LONGEST_NAME]).casefold()


def words(name: str) -> str:
    """The name in lower case, with a space between its words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST_NAME])
    return " ".join(re.split(r"[\W_]+", spaced.casefold())).strip()


def is_nested(name: str) -> bool:
    return len(_steps(name)) > 1


@lru_cache(maxsize=4096)
def flat_names(name: str) -> tuple[str, ...]:
    """What a nested field, such as post.author.handle, would be called in a flat table."""
    if not is_nested(name):
        return ()
    *parents, leaf = _steps(name)
    parents = [re.sub("(meta|info|data|details|results)$", "", parent) or parent for parent in parents]
    parents = [parent for parent in parents if parent not in _WRAPPERS]
    of_original = bool(parents) and bool(_ORIGINALS.search(parents[0]))
    people = parents[1:] if of_original else parents
    if not set(people) <= _AUTHORS:
        return ()  # A field of a quoted post, a picture or a place.
    if of_original:
        if not people:
            return ("repostofpostid",) if leaf in ("id", "idstr", "uri") else ()
        if leaf in ("id", "idstr", "did"):
            return ("repostofauthorid",)
        return ("repostofauthor",) if leaf in ("username", "screenname", "handle", "acct") else ()
    if not people:
        return (leaf,)
    field = {"name": "displayname", "nickname": "displayname"}.get(leaf, leaf)
    return f"author{field}", f"user{field}", *((leaf,) if leaf in ("acct", "userid", "displayname") else ())


def _steps(name: str) -> list[str]:
    return list(filter(None, map(plain, re.split(r"[./]", name[:_LONGEST_NAME]))))


@cache
def _names_by_role() -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for layout in layouts():
        for role, usual in layout.roles.items():
            names.setdefault(role, set()).update(map(plain, (role, *usual)))
    return names


@cache
def _vocabulary() -> frozenset[str]:
    """Every name that some layout knows."""
    signatures = (plain(name) for layout in layouts() for name in layout.signature)
    return frozenset(signatures).union(*_names_by_role().values())


def known_names(names: Iterable[str]) -> int:
    return len(set(map(plain, names)) & _vocabulary())


def has_role(names: Iterable[str], *roles: str) -> bool:
    """Whether one of the columns has a usual name for one of the roles."""
    spellings = {spelling for name in names for spelling in (plain(name), *flat_names(name))}
    return any(spellings & _names_by_role()[role] for role in roles)
