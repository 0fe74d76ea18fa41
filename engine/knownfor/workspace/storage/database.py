"""Brief, exclusive use of a workspace's DuckDB file.

DuckDB lets one process at a time write a file. Each use therefore attaches the file to a private in-memory
connection, waits while another process has it, and lets go at once.
"""

import os
import shutil
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from knownfor.core.errors import EmptyWorkspaceError, NewerVersionError, WorkspaceError, naming_disk_faults
from knownfor.core.files import DATABASE_FILE, scratch_folder
from knownfor.core.windows import busy_file_messages
from knownfor.workspace.storage import faults, schema

LOG_NAME = f"{DATABASE_FILE}.wal"
REWRITING = ".rewriting"
"""The folder in which the file is rebuilt. A crash may leave it behind."""
PATIENCE_SECONDS = 300.0
_RETRY_SECONDS = 0.03
_BUSY_MESSAGES = ("Conflicting lock", "Could not set lock", "already open")
_BOUNDED_THREADS = 6
_BOUNDED_BASE_MIB = 512
_BOUNDED_MIB_PER_THREAD = 256

# The file lock belongs to the whole process, so its threads must take turns themselves.
_thread_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def sql_literal(text: str) -> str:
    """`text` as an SQL string, for the few places that take no parameter."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def scratch(bounded: bool = False) -> Iterator[DuckDBPyConnection]:
    """A private in-memory database that never downloads an extension. A `bounded` one spills to disk early."""
    with ExitStack() as stack:
        with naming_disk_faults("use the temporary folder"):
            spill = stack.enter_context(scratch_folder(Path(tempfile.gettempdir())))
        config = {"autoinstall_known_extensions": "false", "temp_directory": str(spill)}
        if bounded:
            threads = min(os.cpu_count() or 1, _BOUNDED_THREADS)
            memory = _BOUNDED_BASE_MIB + _BOUNDED_MIB_PER_THREAD * threads
            config |= {"threads": str(threads), "memory_limit": f"{memory}MiB"}
        with faults.naming(spill.parent), duckdb.connect(config=dict(config)) as db:
            db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
            # In DuckDB 2.0.1 this optimizer can mix up two filters on one view, and count wrongly.
            db.execute("SET disabled_optimizers = 'common_subplan'")
            yield db


@contextmanager
def reading(folder: Path) -> Iterator[DuckDBPyConnection]:
    """One consistent view of the workspace. A folder with no data yet reads as empty and is left untouched."""
    with scratch() as db:
        if (folder / DATABASE_FILE).exists():
            with _attached(db, folder, read_only=True):
                yield db
        else:
            schema.migrate(db, 0)
            yield db


@contextmanager
def writing(db: DuckDBPyConnection, folder: Path) -> Iterator[None]:
    """One transaction on the workspace, from a scratch connection whose own tables stay visible as `memory`."""
    if not (folder / DATABASE_FILE).exists():
        _create(folder)
    with _attached(db, folder, read_only=False):
        db.begin()
        yield
        db.commit()


@contextmanager
def changing(folder: Path) -> Iterator[DuckDBPyConnection]:
    """One transaction on a workspace that must exist already."""
    if not stamp(folder):
        raise EmptyWorkspaceError(folder)
    with scratch() as db, writing(db, folder):
        yield db


@contextmanager
def rewriting(db: DuckDBPyConnection, folder: Path) -> Iterator[None]:
    """Attaches an empty `fresh` beside the workspace, and puts it in the workspace's place if the block succeeds.

    A deleted row lingers in a file's free blocks, so this is the only way to be rid of one.
    """
    path = (folder / DATABASE_FILE).resolve()
    built = path.parent / REWRITING / DATABASE_FILE
    with _attached(db, folder, read_only=False):
        db.execute("CHECKPOINT workspace")  # The old file's log must not be replayed into the new one.
        shutil.rmtree(built.parent, ignore_errors=True)
        built.parent.mkdir()
        try:
            db.execute(f"ATTACH {sql_literal(str(built))} AS fresh; USE fresh")
            schema.migrate(db, 0)
            db.execute("USE workspace")
            yield
            db.execute("CHECKPOINT fresh; USE memory")
            shutil.copymode(path, built)
            if os.name == "nt":  # Windows renames no open file, and so also refuses if another process has come.
                db.execute("DETACH workspace; DETACH fresh")
            built.replace(path)
            _detach(db)  # While the new file is still locked, as closing the old one tidies up under its name.
        finally:
            shutil.rmtree(built.parent, ignore_errors=True)
            with suppress(duckdb.Error):
                db.execute("USE memory; DETACH DATABASE IF EXISTS fresh")


def check_version(folder: Path) -> None:
    """Before a change to the files beside the database: refuses a workspace that a newer Knownfor wrote."""
    with reading(folder):
        pass


def stamp(folder: Path) -> tuple[tuple[int, int], ...]:
    """A value that changes whenever the data may have, read without opening the file."""
    sizes_and_times = []
    for name in (DATABASE_FILE, LOG_NAME):
        # `exists` also answers for a name that Windows forbids. The log may go before it is measured.
        with suppress(FileNotFoundError):
            if (folder / name).exists():
                status = (folder / name).stat()
                sizes_and_times.append((status.st_mtime_ns, status.st_size))
    return tuple(sizes_and_times)


def _create(folder: Path) -> None:
    """Build the empty file aside, so that it appears whole and only one of two racing processes makes it."""
    with naming_disk_faults(f"create a workspace at {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as aside:
            built = aside / DATABASE_FILE
            with scratch() as db, faults.naming(folder):
                db.execute(f"ATTACH {sql_literal(str(built))} AS workspace; USE workspace")
                schema.migrate(db, 0)
                db.execute("CHECKPOINT workspace")  # Closing the file would do this, but be silent if it failed.
            try:
                os.link(built, folder / DATABASE_FILE)
            except OSError:  # Another process was first, or the drive has no hard links (exFAT).
                if not (folder / DATABASE_FILE).exists():
                    built.rename(folder / DATABASE_FILE)


@contextmanager
def _attached(db: DuckDBPyConnection, folder: Path, read_only: bool) -> Iterator[None]:
    path = (folder / DATABASE_FILE).resolve()
    with _thread_locks[path], faults.naming(path):
        try:
            if not read_only and path.with_name(LOG_NAME).exists():
                _open(db, path, read_only=True)  # Opened for writing, even a newer file would take in its log.
                _detach(db)
            version = _open(db, path, read_only)
            if version < len(schema.MIGRATIONS):
                _detach(db)
                version = _open(db, path, read_only=False)  # Another process may have migrated it meanwhile.
                schema.migrate(db, version)
            yield
        finally:
            with suppress(duckdb.Error):
                db.rollback()
            with suppress(duckdb.Error):
                _detach(db)


def _open(db: DuckDBPyConnection, path: Path, read_only: bool) -> int:
    """Attaches the file and gives its schema version."""
    _attach(db, path, read_only)
    try:
        version = schema.stored_version(db)
    except duckdb.CatalogException as error:
        raise faults.damaged(path) from error
    if version > len(schema.MIGRATIONS):
        raise NewerVersionError(str(path))
    return version


def _attach(db: DuckDBPyConnection, path: Path, read_only: bool) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    options = "TYPE duckdb, READ_ONLY" if read_only else "TYPE duckdb"
    while True:
        try:
            inode = path.stat().st_ino
            db.execute(f"ATTACH {sql_literal(str(path))} AS workspace ({options}); USE workspace")
            if path.stat().st_ino == inode:
                return
            _detach(db)  # The file was rewritten between its opening and its locking.
        except FileNotFoundError as error:
            raise WorkspaceError(f"{path} has just been deleted. Import some files first.") from error
        except duckdb.IOException as error:
            if not any(sign in str(error) for sign in (*_BUSY_MESSAGES, *busy_file_messages())):
                raise
            if time.monotonic() > deadline:
                raise WorkspaceError(f"Another program keeps {path} open. Close it and try again.") from error
            time.sleep(_RETRY_SECONDS)


def _detach(db: DuckDBPyConnection) -> None:
    db.execute("USE memory; DETACH DATABASE IF EXISTS workspace")
