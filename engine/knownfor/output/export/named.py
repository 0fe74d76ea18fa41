"""The exports that are asked for by a name or by a run's id."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knownfor.core.errors import InputError, suggest
from knownfor.core.run import Run
from knownfor.core.stand_in import marked
from knownfor.output.export.content import Export
from knownfor.workspace.runs import folders_by_id

if TYPE_CHECKING:
    from knownfor.output.study import Study

EXPORTS = ("accounts", "posts", "stances", "experts", "cells", "list-network", "repost-network")
_EXPORTS_THAT_TAKE = {
    "topic": ("experts", "cells", "list-network"),
    "grid": ("experts", "cells", "list-network"),
    "scores": ("list-network", "repost-network"),
}


def named_export(
    study: "Study", what: str, table: str | None, topic: str | None, grid: float | None, scores: Sequence[str] | None
) -> Export:
    for name, value in {"topic": topic, "grid": grid, "scores": scores or None}.items():
        if value is not None and what not in _EXPORTS_THAT_TAKE[name]:
            raise InputError(f"{name} has no effect on {what}. It is for: {', '.join(_EXPORTS_THAT_TAKE[name])}.")
    if what not in EXPORTS:
        return _of_run(study, what, table)
    if table is not None:
        raise InputError(f"Only a run has tables to choose from, and {what} is not one. Leave the table out.")
    degrees = 1.0 if grid is None else grid
    match what:
        case "accounts":
            return Export(study.accounts())
        case "posts":
            return Export(study.posts())
        case "stances":
            return Export(study.stances())
        case "experts" | "cells":
            return _of_atlas(study, what, topic, degrees)
        case _:
            return _network(study, what, topic, degrees, _scoring_runs(study, scores))


def _of_run(study: "Study", run_id: str, table: str | None) -> Export:
    known = list(folders_by_id(study.folder))
    if run_id not in known:
        remedy = suggest(run_id, [*EXPORTS, *known]) or f" Give a run's id, or one of: {', '.join(EXPORTS)}."
        raise InputError(f"There is no run {run_id}, and no export of that name.{remedy}")
    return Export(study.result(run_id, table))


def _of_atlas(study: "Study", what: str, topic: str | None, grid: float) -> Export:
    from knownfor.insights.locality.atlas import WORKING_COLUMNS, Atlas

    data = study.dataset("listings")
    atlas = Atlas(data, topic, grid)
    atlas.need_measures()
    if what == "cells":
        return Export(marked(atlas.cells.drop(columns="cell"), data.listings.stand_in), cell_degrees=grid)
    experts = Atlas(data, topic, grid, min_curators=1).experts.drop(columns=WORKING_COLUMNS)
    return Export(marked(experts, data.listings.stand_in))


def _network(study: "Study", what: str, topic: str | None, grid: float, runs: Sequence[Run]) -> Export:
    from knownfor.output.export.networks import list_network, repost_network

    if what == "repost-network":
        nodes, edges = repost_network(study.dataset("posts", "follows"), runs)
        return Export(edges, nodes)
    data = study.dataset("listings")
    nodes, edges = list_network(data, topic, grid, runs)
    return Export(marked(edges, data.listings.stand_in), nodes)


def _scoring_runs(study: "Study", chosen: Sequence[str] | None) -> list[Run]:
    if chosen:
        return [study.run(run_id) for run_id in ([chosen] if isinstance(chosen, str) else chosen)]
    fits = (run for run in study.current_runs() if run.request.kind == "fit")
    scoring = (run for run in fits if study.tasks()[run.request.task].account_scores)
    return sorted(scoring, key=lambda run: run.request.task)
