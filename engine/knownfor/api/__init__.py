"""The Python API. It mirrors the commands, and takes and returns pandas frames.

Analyses are imported where they are used, so that counting or importing never waits for numba.
"""

from knownfor.api.accounts import Accounts
from knownfor.api.biaswatch import BiasWatch
from knownfor.api.compare import Comparing
from knownfor.api.corrections import Correcting
from knownfor.api.data import Data
from knownfor.api.handover import HandingOver
from knownfor.api.profiles import Profiles
from knownfor.api.recommend import Recommending
from knownfor.api.runs import Runs

__all__ = ["Workspace"]


class Workspace(HandingOver, Data, Correcting, Recommending, BiasWatch, Profiles, Comparing, Accounts, Runs):
    """One study's data and runs, in a folder that the first import creates.

    It holds nothing open, so notebooks, commands and the dashboard can share the folder. A fit's frame carries the
    run's id in `attrs["run"]`, and what a reader must know about it in `attrs["notes"]`.
    """
