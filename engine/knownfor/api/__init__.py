"""The Python API, which the commands and the dashboard use too. It takes and returns pandas frames.

Each module holds the methods of `Workspace` on one subject. They import the analyses where they use them, so that
counting or importing never waits for numba.
"""

from knownfor.api.workspace import Workspace

__all__ = ["Workspace"]
