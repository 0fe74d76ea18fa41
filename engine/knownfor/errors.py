"""Errors that a user can act on. Each message names the cause and the remedy in one line."""

from collections.abc import Iterable
from difflib import get_close_matches


class KnownforError(Exception):
    """Base class: anything else that is raised is a fault in Knownfor."""


class InputError(KnownforError):
    """A file, name or setting cannot be used as given."""


class TooLargeError(InputError):
    """A fit would not fit in memory, and was declined before it started."""


class MissingDataError(KnownforError):
    """The workspace lacks the data that an analysis needs."""


class WorkspaceError(KnownforError):
    """The workspace cannot be opened or written."""


def suggest(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A sentence offering the known names closest to `word`, or nothing when none is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), by_folded, n=3, cutoff=0.7)
    return f" Did you mean {' or '.join(prefix + by_folded[name] for name in close)}?" if close else ""
