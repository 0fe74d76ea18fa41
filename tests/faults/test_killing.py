"""After `kill -9` a workspace has all of a change or none of it, and the scratch is cleared."""

import os
import random

import pytest

from builders import label
from faults.changes import CHANGES, export_for_ever, scratch_in, state, timed
from faults.children import command
from knownfor.core.files import scratch_folder
from knownfor.output.export.destination import write_file

KILLS = int(os.environ.get("KNOWNFOR_TEST_KILLS", "3"))


@pytest.mark.parametrize("change", CHANGES)
def test_a_killed_change_is_whole_or_absent_and_the_workspace_takes_the_next(change, fresh, child, world, temporary):
    workspace, rng = fresh(), random.Random(change)
    before, unharmed = state(workspace), child(timed, change, workspace.folder, world)
    _, seconds = unharmed.heard(), unharmed.heard()
    after = state(workspace)
    assert after != before
    for kill in range(KILLS):
        victim = child(timed, change, fresh().folder, world)
        victim.heard()
        victim.kill_after(seconds * (kill + rng.random()) / KILLS)
        assert state(workspace) in (before, after)
        label(workspace, "u1000", 1)
    assert child(command, "info", "-w", workspace.folder).heard() == (0, "")
    assert scratch_in(temporary) == []


def test_a_killed_export_leaves_the_old_file_or_the_new(child, tmp_path):
    path, rng = tmp_path / "out" / "result.csv", random.Random(0)
    path.parent.mkdir()
    old, new = b"old", b"new" * 2_000_000
    for _ in range(KILLS):
        write_file(path, old)
        assert list(path.parent.iterdir()) == [path]
        victim = child(export_for_ever, path, new)
        victim.heard()
        victim.kill_after(rng.uniform(0, 0.02))
        assert path.read_bytes() in (old, new)


def test_only_the_scratch_of_this_machine_s_dead_processes_is_cleared(child, fresh, temporary):
    with scratch_folder(temporary) as live:
        machine = live.name.rsplit("-", 2)[0]
        dead, elsewhere = temporary / f"{machine}-99999999-0123abcd", temporary / ".knownfor-other-99999999-0123abcd"
        for folder in (dead, elsewhere):
            (folder / "spill").mkdir(parents=True)
        assert child(command, "info", "-w", fresh().folder).heard() == (0, "")
        assert set(temporary.iterdir()) == {live, elsewhere}
