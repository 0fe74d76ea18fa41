import os
import shutil
import sys

import pytest

from knownfor import Workspace
from knownfor.cli import main
from knownfor.synthetic.sample import sample_files

# They fork, send signals and limit the size of files, none of which Windows can.
collect_ignore = ["faults"] if sys.platform == "win32" else []


@pytest.fixture(scope="session", autouse=True)
def private_data_folder(tmp_path_factory):
    """No test may touch the workspace of whoever runs it."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KNOWNFOR_HOME", os.fspath(folder))
        yield


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Shared by all tests: they may add runs, and must not import."""
    workspace = Workspace(tmp_path_factory.mktemp("sample"))
    workspace.import_data(sample_files())
    return workspace


@pytest.fixture
def sample_copy(sample, tmp_path):
    (tmp_path / "copy").mkdir()
    shutil.copy(sample.folder / "knownfor.duckdb", tmp_path / "copy")
    return Workspace(tmp_path / "copy")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process; gives the status, standard output and standard error."""

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["knownfor", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return command
