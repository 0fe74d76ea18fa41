"""What a screen needs to know beside the results themselves."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from knownfor.core.request import Entry, Request

if TYPE_CHECKING:
    from knownfor.api.workspace import Workspace
    from knownfor.core.run import Run
    from knownfor.ingest.mapping.layout import Layout
    from knownfor.insights.locality.atlas import Atlas
    from knownfor.insights.overview.readiness import Holdings


def holdings(self: Workspace) -> Holdings:
    """Gives an object with the workspace's `completeness`, the `places()` of its accounts, and its `readiness`."""
    from knownfor.insights.overview.readiness import Holdings

    return Holdings.of(self.folder, self.dataset("listings", "follows"))


def table_layouts(self: Workspace) -> Mapping[str, Layout]:
    """Gives, for each table that a spreadsheet can be mapped to, the `roles` of its columns and those it `needs`."""
    from knownfor.ingest.mapping.matching import usual_layouts

    return usual_layouts()


def table_names(self: Workspace, run: Run) -> list[str]:
    """Gives the names of a run's tables, with the main one first."""
    from knownfor.running.registry import main_table

    return list(dict.fromkeys([main_table(run.request), *run.tables]))


def comparison_fits(self: Workspace, comparison: Request) -> dict[tuple[Entry, int], Request]:
    """Gives the requests that a comparison is made of, by its row and the number of the split, for `job`."""
    from knownfor.running.comparing import fits_of

    return fits_of(comparison)


def compare_saved(self: Workspace, comparison: Request) -> Run | None:
    """Answers a comparison from the fits that are saved, and fits no model.

    Returns:
        The comparison of the models that have a run for every split, or None if no model has.
    """
    missing = {entry for (entry, _), fit in self.comparison_fits(comparison).items() if not self.saved_run(fit)}
    fitted = {entry: fit for entry, fit in comparison.fits.items() if entry not in missing}
    if not fitted:
        return None
    options = {name: value for name, value in comparison.options.items() if name != "models"}
    request = Request.comparing(comparison.about, fitted, **options)
    run = self.saved_run(request) or self.fit(request)
    self.choose_run(run)
    return run


def job_cluster(self: Workspace) -> str | None:
    """Gives the address of the cluster to which background jobs send their fits, or None if they run here."""
    from knownfor.running.jobs import jobs_cluster

    return jobs_cluster()


def most_splits(self: Workspace) -> int:
    """Gives the largest number of splits that a comparison may have."""
    from knownfor.running.comparing import MOST_SPLITS

    return MOST_SPLITS


def atlas(
    self: Workspace,
    topic: str | None = None,
    grid: float = 1.0,
    min_curators: int | None = None,
) -> Atlas:
    """Gives the experts of `locality` summed up by place.

    Args:
        topic: Use only the listings on this topic.
        grid: The side of a map cell, in degrees.
        min_curators: How many located curators must list an expert. By default it is two.

    Returns:
        An object with the `experts`, their `cells` and `cities`, and each one's `audience`.
    """
    from knownfor.insights.locality.atlas import USUAL_MIN_CURATORS, Atlas

    return Atlas(self.dataset("listings"), topic, grid, min_curators or USUAL_MIN_CURATORS)


def preferred_runs(self: Workspace) -> list[Run]:
    """Gives the runs that `current_runs` chooses from, with the one that you asked for last first."""
    from knownfor.running.current import by_preference

    return by_preference(self.saved_runs(), self.data_version())
