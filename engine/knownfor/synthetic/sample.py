"""The bundled sample, in a workspace of its own that never mixes with the user's data."""

import hashlib
from functools import cache
from pathlib import Path

from knownfor.api import Workspace
from knownfor.files import code_digest
from knownfor.workspace.jobs import Job
from knownfor.workspace.shelf import data_folder


def sample_files() -> Path:
    """Beside this module in an installed package, and at the top of a checkout."""
    packaged = Path(__file__).with_name("sample_data")
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "sample_data"


@cache
def _edition() -> str:
    files = sorted(sample_files().glob("*.csv"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


def _folder() -> Path:
    return data_folder() / f"sample-{_edition()}"


def warm_up_job() -> Job:
    """Fits the sample once for each version of the code, which compiles the kernels for any data."""
    return Job(_folder().resolve() / "jobs" / f"warm-up-{code_digest()}")


def sample_workspace() -> Workspace:
    """The sample, imported on first use."""
    workspace = Workspace(_folder())
    if not workspace.imports():
        workspace.import_data(*sorted(sample_files().glob("*.csv")))
    return workspace
