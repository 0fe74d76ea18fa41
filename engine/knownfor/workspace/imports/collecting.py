"""A collection from start to end: fetching, and then importing what was saved in the place of what it had before."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from knownfor.collect import credentials
from knownfor.collect.plan import Plan
from knownfor.collect.saved import SavedCollection, saved_collections, saved_for
from knownfor.core.errors import InputError, naming_disk_faults
from knownfor.core.progress import Progress, portion
from knownfor.core.wording import listed
from knownfor.data.collected import Collected
from knownfor.data.receipt import Receipt
from knownfor.workspace.imports import replacing
from knownfor.workspace.imports.undo import undo
from knownfor.workspace.storage import database

_FETCHING_SHARE = 0.9


@dataclass(frozen=True)
class Collection:
    number: int
    plan: Plan
    is_unfinished: bool
    """It is running, or was stopped and can be resumed."""
    receipt: Receipt | None
    """Of the import that holds it. There is none before it first finishes, or after an undo."""


def collections(folder: Path) -> list[Collection]:
    receipts = _receipts(folder)
    return [
        Collection(saved.number, saved.plan, saved.journal.exists(), receipts.get(saved.number))
        for saved in reversed(saved_collections(folder))
    ]


def prepare(folder: Path, plan: Plan) -> int:
    """Saves the plan, and gives the number of its collection."""
    with database.scratch() as db, database.writing(db, folder):
        pass  # The folder must be a workspace from now on, so that erasing and deleting reach the responses.
    with naming_disk_faults(f"save a collection in {folder}"):
        saved = saved_for(folder, plan, _receipts(folder))
        if saved.plan != plan:
            with saved.held():
                saved.save_plan(plan)
    return saved.number


def secrets_for(plan: Plan, given: Mapping[str, str]) -> dict[str, str]:
    from knownfor.collect.platforms import checked

    return credentials.gathered(checked(plan), given)


def run(folder: Path, number: int, secrets: Mapping[str, str], progress: Progress) -> Receipt:
    """It may be killed at any moment. The journal goes last, so running it again does what is left."""
    from knownfor.collect.platforms import COLLECTORS

    saved = SavedCollection(folder, number)
    plan = saved.plan
    with naming_disk_faults(f"save the responses in {saved.folder}"), saved.held():
        file = saved.drafts / f"{plan.platform}-collection-{number}.jsonl"
        collector = COLLECTORS[plan.platform](saved, secrets, portion(progress, 0, _FETCHING_SHARE))
        collected = collector.collect(file)
        if file.stat().st_size:
            receipt = replacing.import_collected(folder, file, collected, portion(progress, _FETCHING_SHARE, 1))
        elif saved.responses.exists():
            receipt = _emptied(folder, collected)
        else:
            saved.delete()
            raise InputError(" ".join([f"Nothing was collected for {listed(plan.sources)}.", *collected.gaps()]))
        file.replace(saved.responses)
        shutil.rmtree(saved.drafts)
        saved.journal.unlink()
    return receipt


def delete(folder: Path, number: int) -> None:
    saved = SavedCollection(folder, number)
    if not saved.folder.exists():
        raise saved.missing()
    with naming_disk_faults(f"delete {saved.folder}"), saved.held():
        _undo(folder, number)
        saved.delete()


def _emptied(folder: Path, collected: Collected) -> Receipt:
    _undo(folder, collected.number)
    return Receipt(files=[], collected=collected, notes=["All that it had is gone, so its import was taken away."])


def _undo(folder: Path, number: int) -> None:
    if receipt := _receipts(folder).get(number):
        undo(folder, receipt.number)


def _receipts(folder: Path) -> dict[int, Receipt]:
    with database.reading(folder) as db:
        return replacing.receipts_by_collection(db)
