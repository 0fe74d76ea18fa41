"""The commands that compare a task's models on held-out data."""

from collections.abc import Callable
from typing import Annotated, Literal

import typer
from typer import Option

from knownfor.cli import biaswatch
from knownfor.cli.cluster import Cluster, opened_with
from knownfor.cli.options import Changes, Folder, Out, Seed, settings
from knownfor.cli.output import deliver

_TASKS = {
    "recommend": "Measure recommenders on held-out listings.",
    "known-for": "Measure known-for models on accounts that lose all their listings.",
    "geo-topic": "Measure geo-topic models on held-out pairs of a tag and a place.",
}


def _command(task: str) -> Callable[..., None]:
    def compare(
        workspace: Folder = None,
        models: Annotated[
            str | None, Option(metavar="A,B", help="Default: the leading one of each kind. Or `all`.")
        ] = None,
        metric: Annotated[str | None, Option(help="Such as precision@10, recall@10 or ndcg@10.")] = None,
        by: Annotated[Literal["history", "topic", "region"] | None, Option(help="Add rows for groups.")] = None,
        sweep: Annotated[
            str | None, Option(metavar="KEY=A,B", help="Try each value of a setting, or of train_share.")
        ] = None,
        tune: Annotated[int, Option(metavar="N", help="Try N settings for each model on validation data first.")] = 0,
        train_share: Annotated[float | None, Option(help="The share to learn from. Default: the paper's.")] = None,
        topic: Annotated[
            str | None, Option(metavar="T", help="Test on this topic.", hidden=task != "recommend")
        ] = None,
        splits: Annotated[int, Option(metavar="N", help="Repeat on N random splits, and judge them together.")] = 1,
        seed: Seed = 0,
        changes: Changes = None,
        cluster: Cluster = None,
        out: Out = None,
    ) -> None:
        swept = {key: values.split(",") for key, values in settings([sweep] if sweep else []).items()}
        protocol = {"train_share": train_share, "topic": topic, "tune": tune}
        with opened_with(workspace, cluster) as study:
            table = study.compare(
                task,
                models.split(",") if models else None,
                metric,
                by,
                swept,
                seed,
                settings(changes),
                splits,
                **{name: value for name, value in protocol.items() if value is not None},
            )
        first = list(table.columns[: table.columns.get_loc("gap")])
        deliver(
            table,
            out,
            first + [name for name in ("rmse", "coverage", "seconds", "verdict", "tuned") if name in table],
            most=len(table),
        )

    return compare


app = typer.Typer(help="Measure every model of a task on your data.", rich_markup_mode=None)
for _task, _meaning in _TASKS.items():
    app.command(_task, help=_meaning)(_command(_task))
app.command("biaswatch")(biaswatch.compare)
