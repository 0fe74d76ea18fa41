"""Errors that a user can act on. Each message names the cause and the remedy in one line."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

OUT_OF_MEMORY = "The memory ran out. Close other programs, or ask for less, and try again."


class KnownforError(Exception):
    """Base class: anything else that is raised is a fault in Knownfor."""


class InputError(KnownforError):
    """A file, name or setting cannot be used as given."""


class TooLargeError(InputError):
    """A fit would not fit in memory, and was declined before it started."""


class MissingDataError(KnownforError):
    """The workspace lacks the data that an analysis needs."""


class EmptyWorkspaceError(MissingDataError):
    """Takes the workspace's folder."""

    def __str__(self) -> str:
        return f"The workspace at {self.args[0]} is empty. Import some files first."


class WorkspaceError(KnownforError):
    """The workspace cannot be opened or written."""


class NewerVersionError(WorkspaceError):
    """Takes the name of what a later Knownfor wrote, which this one leaves untouched."""

    def __str__(self) -> str:
        return f"{self.args[0]} was written by a newer version of Knownfor. Upgrade Knownfor to open it."


class ClusterError(KnownforError):
    """The cluster cannot be reached or used. It ends all the fits, since it is the fault of none."""


Error = TypeVar("Error", bound=KnownforError)


def with_command(error: Error, advice: str) -> Error:
    """Adds advice that names a command. The command line and tracebacks show it, and pages do not."""
    error.add_note(advice)
    return error


def with_advice(error: KnownforError) -> str:
    """The message, followed by what `with_command` added."""
    return " ".join([str(error), *getattr(error, "__notes__", [])])


@contextmanager
def naming_disk_faults(action: str) -> Iterator[None]:
    """Turns a full or forbidden disk into one line, which starts "Cannot" and the `action`."""
    try:
        yield
    except OSError as error:
        raise disk_fault(action, os.strerror(error.errno) if error.errno else str(error)) from error


def disk_fault(action: str, cause: str) -> WorkspaceError:
    return WorkspaceError(f"Cannot {action}: {cause}. Check the disk's space and permissions.")


def suggest(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A sentence offering the known names closest to `word`, or nothing when none is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), by_folded, n=3, cutoff=0.7)
    return f" Did you mean {' or '.join(prefix + by_folded[name] for name in close)}?" if close else ""
