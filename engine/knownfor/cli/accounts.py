"""The commands about one account, and about the workspace as a whole."""

from typing import Annotated, Literal

from typer import Argument, Option

from knownfor.cli.options import Folder, Out, opened
from knownfor.cli.output import show_result, write_or_print


def search(
    text: Annotated[str, Argument(help="An id, or a part of a handle or a name.")],
    workspace: Folder = None,
    k: Annotated[int, Option("-k", metavar="N", min=1, help="How many accounts.")] = 20,
    out: Out = None,
) -> None:
    """Find accounts."""
    with opened(workspace) as study:
        table = study.search(text, k)
    show_result(table, out, most=k)


def account(
    name: Annotated[str, Argument(metavar="A", help="An id or a handle.")],
    workspace: Folder = None,
    show: Annotated[
        Literal["facts", "topics", "curators", "members", "similar"], Option(help="Which table.")
    ] = "facts",
    out: Out = None,
) -> None:
    """Show what the data says of one account."""
    import pandas as pd

    from knownfor.core.stand_in import marked

    with opened(workspace) as study:
        summary = study.account(name)
        views = {
            "facts": lambda: pd.DataFrame([summary.facts]),
            "topics": lambda: summary.topics,
            "curators": lambda: summary.listed_by,
            "members": lambda: summary.members,
            "similar": summary.similar,
        }
        table = marked(views[show](), summary.data.listings.stand_in)
    show_result(table, out)


def overview(workspace: Folder = None, out: Out = None) -> None:
    """Say which analyses the workspace supports, and what each still needs."""
    with opened(workspace) as study:
        table = study.readiness()
    show_result(table, out, ["analysis", "ready", "rests_on", "needs", "would_gain_from"])


def workspaces(workspace: Folder = None, out: Out = None) -> None:
    """List the workspaces that were created in the dashboard, with the folder to give to -w."""
    import pandas as pd

    from knownfor.output.export.content import Export
    from knownfor.workspace.named_workspaces import named_workspaces

    rows = [(name, str(folder)) for name, folder in named_workspaces().items()]
    write_or_print(Export(pd.DataFrame(rows, columns=["name", "folder"])), out)
