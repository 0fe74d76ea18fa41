"""The bundled sample, in a workspace of its own that never mixes with the user's data."""

import hashlib
from functools import cache
from pathlib import Path

from knownfor.api import Workspace
from knownfor.output.study import sample_folder
from knownfor.running.jobs import Job
from knownfor.workspace.imports.importing import import_once


def sample_files() -> Path:
    """Beside this module in an installed package, and at the top of a checkout."""
    packaged = Path(__file__).with_name("sample_data")
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "sample_data"


def _tables() -> list[Path]:
    return sorted(sample_files().glob("*.csv"))


@cache
def _edition() -> str:
    """Names the sample's contents, so that a changed sample gets a new workspace."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in _tables())).hexdigest()[:8]


def _folder() -> Path:
    return sample_folder(_edition())


def warm_up_job() -> Job:
    """Fits the sample once for each version of the code, which compiles the kernels for any data."""
    return Job.warming_up(_folder(), _tables())


def sample_workspace() -> Workspace:
    """The sample, imported on first use."""
    import_once(_folder(), _tables())
    return Workspace(_folder())
