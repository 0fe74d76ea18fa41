"""The commands that fetch from a platform, and look after what they saved."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from knownfor.cli.data import print_receipt
from knownfor.cli.options import Folder, opened
from knownfor.cli.output import print_rows, remark
from knownfor.core.errors import InputError
from knownfor.core.wording import counted

if TYPE_CHECKING:
    from knownfor.collect.plan import Plan

app = typer.Typer(rich_markup_mode=None)
Number = Annotated[int, Argument(help="From `knownfor collections`.")]
Service = Annotated[str | None, Option(metavar="URL", help="Contact this server, and no other.")]


def _count(meaning: str) -> Any:
    return Option(metavar="N", help=meaning)


def collect(
    platform: Annotated[str, Argument(metavar="PLATFORM", help="bluesky, x or mastodon.")],
    sources: Annotated[list[str], Argument(metavar="SOURCE...", help="Addresses, @handles, '#hashtags' or words.")],
    workspace: Folder = None,
    service: Service = None,
    budget: Annotated[int | None, _count("Bluesky: the most lists to collect. Default: 200.")] = None,
    no_grow: Annotated[bool, Option("--no-grow", help="Bluesky: do not go on to the members' own lists.")] = False,
    follows: Annotated[bool, Option("--follows", help="Bluesky: also whom the accounts follow.")] = False,
    posts: Annotated[int | None, _count("Bluesky: also this many recent posts of each account.")] = None,
    accounts: Annotated[int | None, _count("Bluesky: follows and posts for this many accounts. Default: 500.")] = None,
    most_posts: Annotated[int | None, _count("For each hashtag or search. Default: 1,000.")] = None,
    listen: Annotated[
        float | None, Option(metavar="MINUTES", help="Bluesky: listen to the live stream for the hashtags and words.")
    ] = None,
    max_cost: Annotated[float | None, Option(metavar="DOLLARS", help="X: stop before spending more.")] = None,
) -> None:
    """Fetch lists and posts from a platform, and import them.

    The same sources again resume a collection that was stopped, or bring a finished one up to date.
    """
    from knownfor.collect.plan import make_plan

    options = {
        "service": service,
        "budget": budget,
        "grow": False if no_grow else None,
        "follows": follows or None,
        "posts": posts,
        "accounts": accounts,
        "most_posts": most_posts,
        "listen": listen,
        "max_cost": max_cost,
    }
    secrets = _before_starting(make_plan(platform, sources, options))
    with opened(workspace) as study:
        receipt = study.collect(platform, *sources, secrets=secrets, **options)
    print_receipt(receipt)


@app.callback(invoke_without_command=True)
def collections(context: typer.Context, workspace: Folder = None) -> None:
    """List the collections, collect one again, or delete one."""
    if context.invoked_subcommand is not None:
        if workspace:
            raise InputError(f"Put --workspace last: knownfor collections {context.invoked_subcommand} N -w DIR.")
        return
    with opened(workspace) as study:
        found = study.collections()
        hides_names = study.pseudonyms()
    if not found:
        remark(f"Nothing has been collected into {study.folder} yet.")
        return
    rows = []
    for own in found:
        collected = own.receipt and own.receipt.collected
        state = f"collected {collected.finished_at:%Y-%m-%d %H:%M} UTC" if collected else "not imported"
        rows.append(
            {
                "collection": own.number,
                "platform": own.plan.platform,
                "state": "unfinished" if own.is_unfinished else state,
                "import": own.receipt and own.receipt.number,
                "sources": counted(len(own.plan.sources), "source") if hides_names else ", ".join(own.plan.sources),
            }
        )
    print_rows(rows)


@app.command()
def again(number: Number, workspace: Folder = None, service: Service = None) -> None:
    """Resume a collection or, if it has finished, bring what is new and drop what was deleted."""
    from knownfor.api import Workspace
    from knownfor.collect.plan import plain_address
    from knownfor.collect.platforms import checked

    plan = Workspace(workspace).collection_plan(number)
    # A workspace may come from somebody else, and must not decide alone where a token goes.
    if (service or checked(plan)) and plain_address(service) != plan.service:
        remedy = f"Give --service {plan.service} if you trust it" if plan.service else "Leave out --service"
        raise InputError(f"Collection {number} is from {plan.service or 'the platform itself'}. {remedy}.")
    secrets = _before_starting(plan)
    with opened(workspace) as study:
        receipt = study.collect_again(number, secrets)
    print_receipt(receipt)


@app.command()
def delete(number: Number, workspace: Folder = None) -> None:
    """Undo a collection's import, and delete its saved responses."""
    with opened(workspace) as study:
        study.delete_collection(number)
    remark(f"Deleted collection {number}.")


def _before_starting(plan: "Plan") -> dict[str, str]:
    """Shows any cost, and asks at a terminal for the secrets that are stored nowhere."""
    from knownfor.collect.platforms import estimate, missing_secrets

    missing = missing_secrets(plan)
    if sentences := estimate(plan):
        remark(" ".join(sentences))
    if not sys.stdin.isatty():
        return {}
    return {name: typer.prompt(meaning, hide_input=True, err=True) for name, meaning in missing.items()}
