"""The commands that show and correct places and topics, and the switch that lets posts stand in for lists."""

from typing import Annotated, Literal

import typer
from typer import Argument, Option

from knownfor.cli.options import Folder, Out, opened
from knownfor.cli.output import remark, show_result
from knownfor.core.errors import InputError
from knownfor.core.stand_in import NOTE

Undo = Annotated[bool, Option("--undo", help="Take the correction back.")]


def places(
    workspace: Folder = None,
    unplaced: Annotated[bool, Option("--unplaced", help="Only texts that give no town.")] = False,
    out: Out = None,
) -> None:
    """List the profiles' location texts, with the place that each was taken for."""
    with opened(workspace) as study:
        table = study.places()
    show_result(table[table.latitude.isna()] if unplaced else table, out)


def topics(workspace: Folder = None, out: Out = None) -> None:
    """List the topics, with what each rests on."""
    with opened(workspace) as study:
        table = study.topics()
    show_result(table, out, ["topic", "listings", "curators", "members", "wordings"])


def correct_place(
    subject: Annotated[str, Argument(metavar="TEXT", help="A location as profiles give it.")],
    workspace: Folder = None,
    to: Annotated[str | None, Option(metavar="PLACE", help='Such as "Austin, TX", "Texas" or "30.3, -97.7".')] = None,
    nowhere: Annotated[bool, Option("--nowhere", help="Leave it unplaced.")] = False,
    undo: Undo = False,
    account: Annotated[bool, Option("--account", help="TEXT is one account's id or handle.")] = False,
) -> None:
    """Say where a location text, or one account, really is."""
    exactly_one({"--to PLACE": to is not None, "--nowhere": nowhere, "--undo": undo})
    with opened(workspace) as study:
        if undo:
            study.restore_place(subject, account)
            outcome = "is no longer corrected"
        elif place := study.correct_place(subject, to, account):
            outcome = f"is now {place.name}" + (", which is too wide to be mapped" if place.latitude is None else "")
        else:
            outcome = "is now unplaced"
    remark(f"{subject} {outcome}.")


def correct_topic(
    names: Annotated[list[str], Argument(metavar="TOPIC...")],
    workspace: Folder = None,
    to: Annotated[str | None, Option(metavar="NAME", help="Rename them; several under one name are merged.")] = None,
    hide: Annotated[bool, Option("--hide", help="Keep their listings, without the topic.")] = False,
    undo: Undo = False,
) -> None:
    """Merge, rename or hide topics."""
    exactly_one({"--to NAME": to is not None, "--hide": hide, "--undo": undo})
    with opened(workspace) as study:
        if to is not None:
            study.rename_topics(names, to)
            outcome = f"Now called {to}"
        elif hide:
            study.hide_topics(names)
            outcome = "Hidden"
        else:
            study.restore_topics(names)
            outcome = "Restored"
    remark(f"{outcome}: {', '.join(names)}.")


def corrections(workspace: Folder = None, out: Out = None) -> None:
    """List your corrections of places and topics."""
    with opened(workspace) as study:
        table = study.corrections()
    show_result(table, out, ["kind", "subject", "becomes"], most=len(table))


def stand_in(
    switch: Annotated[Literal["on", "off"] | None, Argument(help="Leave it out to see which it is.")] = None,
    workspace: Folder = None,
) -> None:
    """Let reposts and mentions stand in for listings, with hashtags as topics."""
    with opened(workspace) as study:
        on = study.stand_in(None if switch is None else switch == "on")
        listings = study.dataset("listings").listings if on else None
    typer.echo("on" if on else "off")
    if listings is not None:
        remark(
            f"{NOTE} They give {len(listings):,} listings of {len(listings.members):,} members by "
            f"{len(listings.curators):,} curators. Imported lists are set aside until you switch this off."
        )


def exactly_one(choices: dict[str, bool]) -> None:
    if sum(choices.values()) != 1:
        raise InputError(f"Give exactly one of: {', '.join(choices)}.")
