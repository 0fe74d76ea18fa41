"""The commands about the text encoder."""

from typing import Annotated

import typer
from typer import Argument

from knownfor.cli.options import Folder, opened
from knownfor.cli.output import printable, remark

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def encoder(context: typer.Context, workspace: Folder = None) -> None:
    """Show, fetch or remove the text encoder, which helps BiasWatch read meaning across words and languages."""
    if context.invoked_subcommand is None:
        with opened(workspace) as study:
            card = study.encoder()
        typer.echo(printable(str(card or "none")))
        if not card:
            remark("`knownfor encoder get` fetches one.")


@app.command()
def get(
    source: Annotated[
        str | None, Argument(metavar="[NAME or FOLDER]", help="Default: a small multilingual model from Hugging Face.")
    ] = None,
    workspace: Folder = None,
) -> None:
    """Fetch the encoder once. From then on, analyses in all your workspaces use it."""
    with opened(workspace) as study:
        card = study.get_encoder(source)
    remark(f"Analyses now use the text encoder {card.name}. It runs on this machine, and sends nothing anywhere.")


@app.command()
def remove(workspace: Folder = None) -> None:
    """Delete the encoder. Analyses then work from words alone."""
    with opened(workspace) as study:
        study.remove_encoder()
    remark("There is no text encoder now.")
