"""The changes that are interrupted, and what can be seen of a workspace afterwards."""

import time

from faults.children import tell
from knownfor import Workspace
from knownfor.core.files import SCRATCH
from knownfor.output.export.destination import write_file
from knownfor.workspace.storage import database

_TABLES = ("account_keys", "listing_rows", "follow_rows", "post_rows", "account_rows", "imports", "place_corrections")


def state(workspace):
    with database.reading(workspace.folder) as db:
        rows = [db.execute(f"SELECT count(*) FROM {table}").fetchall() for table in _TABLES]
    runs = [
        {path.name: path.read_bytes() for path in run.glob("*.parquet")} | {"whole": (run / "run.json").exists()}
        for run in workspace.folder.glob("runs/[!.]*")
    ]
    return rows, runs


def scratch_in(*folders):
    return [path for folder in folders for path in folder.rglob(f"{SCRATCH}*")]


def timed(change, folder, world):
    """Tells when it starts to write, and gives the seconds from then on."""
    started = []

    def start():
        started.append(time.perf_counter())
        tell("writing")

    CHANGES[change](folder, world, start)
    return time.perf_counter() - started[0]


def _from_step(folder, step, start):
    return Workspace(folder, lambda done, now: start() if step in now else None)


def _import(folder, world, start):
    _from_step(folder, "Storing", start).import_data(world / "posts.csv", world / "follows.csv")


def _correction(folder, world, start):
    workspace = Workspace(folder)
    workspace.dataset()
    start()
    workspace.correct_place("u1000", "10.25, 20.25", account=True)


def _fit(folder, world, start):
    _from_step(folder, "Saving", start).recommend(model="popularity")


CHANGES = {"import": _import, "correction": _correction, "fit": _fit}


def export_for_ever(path, content):
    tell("writing")
    while True:
        write_file(path, content)
