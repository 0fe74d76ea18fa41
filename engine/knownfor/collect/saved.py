"""A workspace's collections on disk: one numbered folder each, under collections/."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from knownfor.collect.plan import Plan
from knownfor.core.errors import InputError, WorkspaceError, with_command
from knownfor.core.files import write_text

FOLDER = "collections"
_ERASED = f"{FOLDER}/erased.txt"


@dataclass(frozen=True)
class SavedCollection:
    workspace: Path
    number: int

    @property
    def folder(self) -> Path:
        return self.workspace / FOLDER / str(self.number)

    @property
    def plan(self) -> Plan:
        try:
            return Plan.model_validate_json((self.folder / "plan.json").read_bytes())
        except FileNotFoundError:
            raise self.missing() from None
        except ValidationError:
            raise WorkspaceError(f"{self.folder} is damaged or from a newer Knownfor. Delete it, or upgrade.") from None

    def missing(self) -> InputError:
        return with_command(InputError(f"There is no collection {self.number}."), "`knownfor collections` lists them.")

    def save_plan(self, plan: Plan) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self.folder / "plan.json", plan.model_dump_json(indent=2))

    @property
    def responses(self) -> Path:
        """What the last finished time brought."""
        return self.folder / "responses.jsonl"

    @property
    def journal(self) -> Path:
        """Exists from the first request until the import is stored."""
        return self.folder / "journal.jsonl"

    @property
    def drafts(self) -> Path:
        """A folder for what is rebuilt from the journal."""
        return self.folder / "drafts"

    @contextmanager
    def held(self) -> Iterator[None]:
        """The system lets go of the lock when its process dies."""
        try:
            lock = FileLock(self.workspace / FOLDER / f"{self.number}.lock").acquire(timeout=0)
        except Timeout:
            raise WorkspaceError(f"Collection {self.number} is running. Wait for it, or stop it first.") from None
        with lock:
            shutil.rmtree(self.drafts, ignore_errors=True)
            yield

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


def saved_collections(workspace: Path) -> list[SavedCollection]:
    names = (path.parent.name for path in workspace.glob(f"{FOLDER}/*/plan.json"))
    return [SavedCollection(workspace, number) for number in sorted(int(name) for name in names if name.isdecimal())]


def saved_for(workspace: Path, plan: Plan, imported: Iterable[int]) -> SavedCollection:
    """The collection that the plan continues, or a new one whose number is not among those that were `imported`."""
    (workspace / FOLDER).mkdir(parents=True, exist_ok=True)
    with FileLock(workspace / FOLDER / "new.lock"):
        existing = saved_collections(workspace)
        saved = next((saved for saved in existing if plan.continues(saved.plan)), None)
        if saved is None:
            saved = SavedCollection(workspace, max([0, *imported, *(saved.number for saved in existing)]) + 1)
            saved.save_plan(plan)
    return saved


def erased_digests(workspace: Path) -> set[str]:
    path = workspace / _ERASED
    return set(path.read_text(encoding="utf-8").split()) if path.exists() else set()


def add_erased(workspace: Path, digests: Iterable[str]) -> None:
    write_text(workspace / _ERASED, "\n".join(sorted(erased_digests(workspace).union(digests))))
