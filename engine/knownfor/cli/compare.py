"""The commands that compare a task's models on held-out data."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal

import typer
from typer import Option
from typer.core import TyperGroup
from typer.main import get_group

from knownfor.cli import biaswatch
from knownfor.cli.options import Changes, Cluster, Folder, Out, Seed, opened, settings
from knownfor.cli.output import show_result


def _command(task: str, has_topic: bool) -> Callable[..., None]:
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
        topic: Annotated[str | None, Option(metavar="T", help="Test on this topic.", hidden=not has_topic)] = None,
        splits: Annotated[int, Option(metavar="N", help="Repeat on N random splits, and judge them together.")] = 1,
        seed: Seed = 0,
        changes: Changes = None,
        cluster: Cluster = None,
        out: Out = None,
    ) -> None:
        swept = {key: values.split(",") for key, values in settings([sweep] if sweep else []).items()}
        protocol = {"train_share": train_share, "topic": topic, "tune": tune}
        with opened(workspace, cluster) as study:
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
        show_result(
            table,
            out,
            first + [name for name in ("rmse", "coverage", "seconds", "verdict", "tuned") if name in table],
            most=len(table),
        )

    return compare


class _TaskCommands(TyperGroup):
    """Adds a command for each task only when they are wanted, since loading the tasks would slow `knownfor --help`."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self._all_commands)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return self._all_commands.get(cmd_name)

    @cached_property
    def _all_commands(self) -> dict[str, Any]:
        from knownfor.evaluation.holdout import HoldoutProtocol
        from knownfor.running.registry import TASKS

        tasks = typer.Typer(rich_markup_mode=None)
        for task in TASKS.values():
            if isinstance(task.evaluation, HoldoutProtocol):
                has_topic = "topic" in task.evaluation.options.model_fields
                tasks.command(task.name, help=task.evaluation.description)(_command(task.name, has_topic))
        return {**get_group(tasks).commands, **self.commands}


app = typer.Typer(cls=_TaskCommands, help="Measure every model of a task on your data.", rich_markup_mode=None)
app.command("biaswatch")(biaswatch.compare)
