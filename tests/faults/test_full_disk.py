"""On a full disk a command fails in one line and changes nothing, or else it succeeds whole."""

import errno
import gzip
import os
import re
from pathlib import Path

import pytest

from faults.changes import scratch_in, state
from faults.children import command_with_room
from knownfor import Workspace
from knownfor.core.errors import WorkspaceError
from knownfor.ingest.sources.walk import Upload
from knownfor.running.jobs import Job

ONE_LINE = r"Error: Cannot [^\n]*: (File too large|there is no room)\. Check the disk's space and permissions\.\n"


@pytest.mark.parametrize("change", ["import", "correction", "undo", "fit"])
def test_a_change_without_room_fails_whole(change, fresh, child, world, temporary):
    workspace = fresh()
    words = {
        "import": ["import", world / "posts.csv"],
        "correction": ["correct", "place", "u1000", "--account", "--to", "10.25, 20.25"],
        "undo": ["undo"],
        "fit": ["recommend", "--model", "popularity"],
    }[change]
    before = state(workspace)
    status, said = child(command_with_room, 40, *words, "-w", workspace.folder).heard()
    assert (status, state(workspace), scratch_in(workspace.folder, temporary)) == (1, before, [])
    assert re.fullmatch(ONE_LINE, said)


def test_a_change_with_room_for_its_log_alone_is_kept(fresh, child, world):
    workspace = fresh()
    assert child(command_with_room, 300_000, "import", world / "posts.csv", "-w", workspace.folder).heard()[0] == 0
    assert (workspace.folder / "knownfor.duckdb.wal").exists()
    workspace.import_data(world / "follows.csv")
    assert workspace.info()["posts"] == len((world / "posts.csv").read_text().splitlines()) - 1


@pytest.mark.parametrize("room", [40, 100_000])
def test_a_workspace_is_created_whole_or_not_at_all(room, workspace, child, world):
    status, said = child(command_with_room, room, "import", world / "follows.csv", "-w", workspace.folder).heard()
    assert (status, list(workspace.folder.iterdir())) == (1, [])
    assert re.fullmatch(ONE_LINE, said)


def test_an_export_without_room_leaves_the_old_file(fresh, child, write):
    out = write("accounts.csv", "old")
    status, said = child(command_with_room, 2000, "export", "accounts", "--out", out, "-w", fresh().folder).heard()
    assert (status, out.read_text(), list(out.parent.iterdir())) == (1, "old", [out])
    assert re.fullmatch(ONE_LINE, said)


def no_room(*arguments, **options):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_file_that_cannot_be_unpacked_is_not_called_damaged(workspace, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", no_room)
    with pytest.raises(WorkspaceError, match=r"Cannot unpack a\.gz into .*no room"):
        workspace.import_data(Upload("a.gz", gzip.compress(b"PAR1")))


def test_a_job_and_a_query_without_room_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "mkdir", no_room)
    with pytest.raises(WorkspaceError, match=r"Cannot start a fit .*No space left"):
        Job.repeating(tmp_path, "a").start()
    with pytest.raises(WorkspaceError, match="Cannot use the temporary folder: No space left"):
        Workspace(tmp_path).info()
