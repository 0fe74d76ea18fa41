"""The commands about models and saved runs."""

from typing import Annotated

from typer import Argument

from knownfor.cli.options import Cluster, Folder, Out, opened
from knownfor.cli.output import remark, show_result

RunId = Annotated[str, Argument(help="From `knownfor runs`.")]


def models(
    name: Annotated[str | None, Argument(help="Show this model's settings.")] = None,
    workspace: Folder = None,
    out: Out = None,
) -> None:
    """List the models, or one model's settings."""
    from knownfor.running.registry import model_table, settings_table

    table = settings_table(name) if name else model_table()
    show_result(table, out, most=len(table))


def runs(workspace: Folder = None, out: Out = None) -> None:
    """List the saved fits and comparisons, and any that the dashboard has not finished."""

    with opened(workspace) as study:
        table = study.runs()
    show_result(table, out, list(table.columns.drop(["created_at", "settings", "fingerprint", "versions"])))
    for job, status in study.unfinished_jobs():
        state = "is fitting" if status.state == "running" else "failed to fit"
        remark(f"The dashboard {state} {job.order}. Its Runs page can cancel or retry that.")


def rerun(run: RunId, workspace: Folder = None, cluster: Cluster = None, out: Out = None) -> None:
    """Fit a saved run or comparison again, and say whether the result is the same."""
    with opened(workspace, cluster) as study:
        table = study.rerun(run)
    show_result(table, out, [*table.columns[:6], *table.columns[6:].intersection(["verdict"])])


def delete(run: RunId, workspace: Folder = None) -> None:
    """Delete a saved run."""
    with opened(workspace) as study:
        study.delete_run(run)
    remark(f"Deleted run {run}.")
