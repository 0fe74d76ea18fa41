from concurrent.futures import ThreadPoolExecutor, wait

import pytest


class Hasty(ThreadPoolExecutor):
    """A reader that has always gone on to the next file before the last is reported."""

    def submit(self, *job):
        future = super().submit(*job)
        wait([future])
        return future


def test_progress_tells_of_the_rows_being_checked_however_far_the_reader_has_run_ahead(workspace, write, monkeypatch):
    monkeypatch.setattr("knownfor.ingest.staging.stage.ThreadPoolExecutor", Hasty)
    for name in "abcd":
        folder = write(f"{name}.csv", f"curator_id,member_id,topic\n{name},z,food\n").parent
    shares = {}
    workspace.progress = lambda done, step: shares.update({step: done})
    workspace.import_data(folder)

    read = [shares[f"Reading {name}.csv: {rows} rows so far"] for rows, name in enumerate("abcd", start=1)]
    assert [share / read[-1] for share in read] == pytest.approx([0.25, 0.5, 0.75, 1])
    assert list(shares.values()) == sorted(shares.values())
