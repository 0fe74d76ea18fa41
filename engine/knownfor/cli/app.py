"""The entry point. Each command imports what it needs when it runs, so that `--help` answers at once."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from importlib.metadata import entry_points, version
from typing import Annotated

import typer
from typer import Option

from knownfor.cli import (
    accounts,
    biaswatch,
    collect,
    compare,
    corrections,
    data,
    encoder,
    exports,
    locality,
    profiles,
    recommend,
    runs,
    themes,
)
from knownfor.cli.options import Folder
from knownfor.cli.output import prepare_streams, remark
from knownfor.core.errors import OUT_OF_MEMORY, KnownforError, with_advice

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def main() -> None:
    # Idle BLAS threads spin, and would take the cores from the kernels' threads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "8")
    # Loading the libraries makes a great many objects, and searching them for cycles would take a fifth of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    prepare_streams()
    try:
        sys.exit(app(standalone_mode=False))
    except KnownforError as error:
        remark(f"Error: {with_advice(error)}")
        sys.exit(1)
    except MemoryError:
        remark(f"Error: {OUT_OF_MEMORY}")
        sys.exit(1)
    except typer.TyperException as error:
        remark(f"Error: {error.format_message().rstrip('.')}. See `knownfor --help`.")
        sys.exit(2)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    workspace: Folder = None,
    show_version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Where accounts are known, which side they take, and whom they should list. With no command: the dashboard."""
    if show_version:
        typer.echo(f"knownfor {version('knownfor')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve(workspace)
    elif workspace:
        raise KnownforError(f"Put --workspace after the command's name: knownfor {context.invoked_subcommand} -w DIR.")


@app.command()
def serve(
    workspace: Folder = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: 8501, or the next free one.")] = None,
    browser: Annotated[bool, Option(help="Open a browser tab.")] = True,
) -> None:
    """Open the dashboard, on this machine only."""
    from knownfor.api import Workspace

    # Found by name, so that the engine never imports the dashboard.
    [launcher] = entry_points(group="knownfor.dashboard", name="serve")
    launcher.load()(Workspace(workspace).folder, port, browser)


def _add(group: typer.Typer, *commands: Callable[..., None]) -> None:
    for command in commands:
        group.command()(command)


_correct = typer.Typer(
    help="Correct a place, a topic or a theme, for good or until you undo it.", rich_markup_mode=None
)
_correct.command("place")(corrections.correct_place)
_correct.command("topic")(corrections.correct_topic)
_correct.command("theme")(themes.correct_theme)

app.command("import")(data.import_data)
_add(app, data.info, data.preview, data.imports, data.undo, data.lists, data.sample)
_add(app, collect.collect)
app.add_typer(collect.app, name="collections")
_add(app, corrections.places, corrections.topics, corrections.corrections, corrections.stand_in)
app.add_typer(_correct, name="correct")
_add(app, accounts.overview, accounts.workspaces, accounts.search, accounts.account)
_add(app, locality.locality, locality.unit)
_add(app, recommend.recommend, recommend.find, recommend.evidence)
_add(app, themes.themes, biaswatch.hashtags, biaswatch.biaswatch, biaswatch.label, biaswatch.unlabel)
app.add_typer(encoder.app, name="encoder")
_add(app, profiles.known_for, profiles.geo_topic, profiles.similarity)
app.add_typer(compare.app, name="compare")
_add(app, runs.models, runs.runs, runs.rerun, runs.delete)
_add(app, exports.export, exports.report, exports.pseudonyms, exports.erase)
