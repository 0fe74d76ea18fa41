"""Knownfor: where accounts are known, which side they take, and whom they should list."""

from typing import TYPE_CHECKING, Any

from knownfor.core.errors import KnownforError

if TYPE_CHECKING:
    from knownfor.api import Workspace

__all__ = ["KnownforError", "Workspace"]


def __getattr__(name: str) -> Any:
    # Deferred, so that `knownfor --help` does not wait for the database library.
    if name == "Workspace":
        from knownfor.api import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
