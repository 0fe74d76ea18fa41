"""The recommendation commands."""

from typing import Annotated, Literal

from typer import Argument, Option

from knownfor.cli.options import Changes, Folder, Model, Out, Seed, Topic, opened, settings
from knownfor.cli.output import SHOWN_ROWS, show_result
from knownfor.cli.post_options import NoEncoder

Depth = Annotated[int, Option("-k", metavar="N", help="How many experts.")]
_SHOWN = ["rank", "expert_id", "expert_handle", "score", "reason"]


def recommend(
    workspace: Folder = None,
    k: Depth = 10,
    account: Annotated[str | None, Option(metavar="A", help="Only this curator, by id or handle.")] = None,
    topic: Topic = None,
    model: Model = None,
    seed: Seed = 0,
    changes: Changes = None,
    out: Out = None,
) -> None:
    """Propose experts for each curator to add, with reasons."""
    with opened(workspace) as study:
        table = study.recommend(k, account, topic, model, seed, settings(changes))
    show_result(table, out, ["account_id", *_SHOWN], most=k if account else SHOWN_ROWS)


def find(
    workspace: Folder = None,
    k: Depth = 20,
    about: Annotated[str | None, Option(metavar="TEXT", help='In your own words, as in "sourdough baking".')] = None,
    no_encoder: NoEncoder = False,
    topic: Topic = None,
    near: Annotated[str | None, Option(metavar="PLACE", help='A town such as "Austin, TX", or "30.3, -97.7".')] = None,
    within: Annotated[float, Option(metavar="MILES", help="How far from the place an expert may be.")] = 100,
    like: Annotated[list[str] | None, Option(metavar="A", help="An example account; may be repeated.")] = None,
    seed: Seed = 0,
    changes: Changes = None,
    save: Annotated[bool, Option("--save", help="Keep the answer as a run.")] = False,
    out: Out = None,
) -> None:
    """Find experts for someone who is not in the data."""
    with opened(workspace) as study:
        table = study.find_experts(
            topic, near, like or [], k, within, seed, settings(changes), about, not no_encoder, save
        )
    show_result(table, out, _SHOWN, most=k)


def evidence(
    view: Annotated[Literal["distance-by-city", "distance-by-topic", "shared-topics", "ties", "follows"], Argument()],
    workspace: Folder = None,
    out: Out = None,
) -> None:
    """Show whether places, topics and follows bear on whom curators list."""
    with opened(workspace) as study:
        table = study.evidence(view)
    show_result(table, out)
