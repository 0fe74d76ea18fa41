"""How a run's table becomes the frame that the API returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from knownfor.core.stand_in import marked
from knownfor.workspace.runs import list_runs
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.run import Run


def frame_of(
    run: Run, table: str | None = None, account_id: str | None = None, depth: int | None = None
) -> pd.DataFrame:
    """By default the run's main table, with the run's id and notes."""
    frame = run.table(table or run.record.usual_table or _main_table(run), account_id, depth)
    frame.attrs = {"run": run.id, "notes": run.notes}
    if not run.is_kept:
        frame.attrs["passing"] = True
    return marked(frame, run.record.stand_in)


def account_id_of(study: Workspace, name: str | None) -> str | None:
    """An id needs no search among all the accounts."""
    if name is None:
        return None
    with database.reading(study.folder) as db:
        is_id = db.execute("FROM account_ids WHERE account_id = ?", [str(name)]).fetchall()
    return str(name) if is_id else study.dataset().accounts.find_id(name)


def _main_table(run: Run) -> str:
    from knownfor.running.registry import main_table

    return main_table(run.request)


def ranking_run(
    study: Workspace,
    task: str,
    k: int,
    model: str | None,
    settings: Mapping[str, Any] | None,
    seed: int,
    before_fitting: Callable[[], object] = object,
    **options: Any,
) -> Run:
    """It goes at least as deep as the task's default, so that one run serves the pages and most questions.

    `before_fitting` may refuse the question, so that a mistake does not show only after a long fit.
    """
    is_usual = model is None and not settings and seed == 0 and not any(options.values())
    run = _usual_run(study, task, k) if is_usual else None
    if run is None:
        declared = study.tasks()[task]
        depth = max(declared.options.checked({"k": k}).k, declared.options().k)
        request = declared.request(model, settings, seed, k=depth, **options)
        run = study.saved_run(request)
        if run is None:
            before_fitting()
            return study.fit(request)
    study.choose_run(run)
    return run


def _usual_run(study: Workspace, task: str, k: int) -> Run | None:
    """Found without loading the models' code, which would take longer than the answer."""
    version = study.data_version()
    for run in list_runs(study.folder):
        if run.record.usual_table and run.request.task == task and run.answers(run.request, version):
            return run if k in range(1, run.request.options["k"] + 1) else None
    return None
