"""The recommendation commands."""

from typing import Annotated, Literal

from typer import Argument, Option

from knownfor.cli.options import Changes, Folder, Model, Out, Seed, Topic, opened, settings
from knownfor.cli.output import SHOWN_ROWS, deliver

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
    deliver(table, out, ["account_id", *_SHOWN], most=k if account else SHOWN_ROWS)


def find(
    workspace: Folder = None,
    k: Depth = 20,
    topic: Topic = None,
    near: Annotated[str | None, Option(metavar="PLACE", help='A town such as "Austin, TX", or "30.3, -97.7".')] = None,
    within: Annotated[float, Option(metavar="MILES", help="How far from the place an expert may be.")] = 100,
    like: Annotated[list[str] | None, Option(metavar="A", help="An example account; may be repeated.")] = None,
    seed: Seed = 0,
    changes: Changes = None,
    out: Out = None,
) -> None:
    """Find experts for someone who is not in the data."""
    with opened(workspace) as study:
        table = study.find_experts(topic, near, like or [], k, within, seed, settings(changes))
    deliver(table, out, _SHOWN, most=k)


def evidence(
    view: Annotated[Literal["distance-by-city", "distance-by-topic", "shared-topics", "ties", "follows"], Argument()],
    workspace: Folder = None,
    out: Out = None,
) -> None:
    """Show whether places, topics and follows bear on whom curators list."""
    with opened(workspace) as study:
        table = study.evidence(view)
    deliver(table, out)


def compare(
    workspace: Folder = None,
    models: Annotated[
        str | None, Option(metavar="A,B", help="Default: the leading one of each kind. Or `all`.")
    ] = None,
    metric: Annotated[str, Option(help="precision, recall or ndcg, at 5, 10 or 15.")] = "ndcg@10",
    by: Annotated[Literal["history", "topic", "region"] | None, Option(help="Add rows for groups of curators.")] = None,
    sweep: Annotated[
        str | None, Option(metavar="KEY=A,B", help="Try each value of a setting, or of train_share.")
    ] = None,
    tune: Annotated[int, Option(metavar="N", help="Try N settings for each model on validation data first.")] = 0,
    train_share: Annotated[float, Option(help="The share of each curator's members to learn from.")] = 0.5,
    topic: Topic = None,
    seed: Seed = 0,
    changes: Changes = None,
    out: Out = None,
) -> None:
    """Measure recommenders on held-out listings."""
    swept = {key: values.split(",") for key, values in settings([sweep] if sweep else []).items()}
    with opened(workspace) as study:
        table = study.compare_recommenders(
            models.split(",") if models else None,
            metric,
            by,
            swept,
            seed,
            settings(changes),
            train_share=train_share,
            topic=topic,
            tune=tune,
        )
    name = metric.strip().lower()
    shown = [
        "model",
        "value",
        "curators",
        "accounts",
        name,
        f"{name}_low",
        f"{name}_high",
        "coverage",
        "seconds",
        "verdict",
        "tuned",
    ]
    deliver(table, out, [column for column in shown if column in table], most=len(table))
