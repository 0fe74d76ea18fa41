"""Named workspaces, kept side by side in the user's data folder."""

import re
import shutil
from pathlib import Path

from knownfor.core.errors import InputError, WorkspaceError
from knownfor.core.files import DATABASE_FILE, data_folder, scratch_folder
from knownfor.workspace.storage import database

_NAME = re.compile(r"\w(?:[\w .-]{0,58}\w)?")
# In the order of deletion. The database goes late, so that after a crash the workspace can be deleted again. The key
# of its pseudonyms goes last.
_OWN_ENTRIES = ("runs", "cache", "jobs", "collections", database.REWRITING, database.LOG_NAME, DATABASE_FILE, "privacy")


def named_workspaces() -> dict[str, Path]:
    folders = (path for path in data_folder().glob("workspaces/*") if path.is_dir() and _NAME.fullmatch(path.name))
    return {folder.name: folder for folder in sorted(folders, key=lambda folder: folder.name.casefold())}


def create_workspace(name: str, reserved: tuple[str, ...] = ()) -> Path:
    name = " ".join(name.split())
    if not _NAME.fullmatch(name):
        raise InputError("A workspace's name may have up to 60 letters, digits, spaces, dots and dashes.")
    if name.casefold() in (taken.casefold() for taken in (*named_workspaces(), *reserved)):
        raise InputError(f"There is a workspace called {name} already. Choose another name.")
    folder = data_folder() / "workspaces" / name
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise WorkspaceError(f"Cannot create {folder}: {error.strerror}. Choose another name.") from error
    return folder


def delete_workspace(folder: Path) -> None:
    """Removes the data, the corrections and the runs. Other files that the user keeps in the folder stay."""
    try:
        if (folder / DATABASE_FILE).exists():
            with scratch_folder(folder) as aside:
                for entry in (folder / name for name in _OWN_ENTRIES):
                    if entry.exists():
                        entry.rename(aside / entry.name)
                shutil.rmtree(aside)  # Here, a failure is reported.
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    except OSError as error:
        raise WorkspaceError(f"Cannot delete {folder}: {error.strerror}. Close what has it open.") from error
