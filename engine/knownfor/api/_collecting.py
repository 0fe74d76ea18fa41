"""Collecting from Bluesky, X and Mastodon. Nothing here contacts anyone until a collection runs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from knownfor.collect.plan import Plan, make_plan
from knownfor.running.jobs import CollectOrder, Job, jobs_of

if TYPE_CHECKING:
    from knownfor.api.workspace import Workspace
    from knownfor.data.receipt import Receipt
    from knownfor.workspace.imports.collecting import Collection


def collect(
    self: Workspace, platform: str, *sources: str, secrets: Mapping[str, str] | None = None, **options: Any
) -> Receipt:
    """Fetches from a platform and imports the result. The same sources resume their collection, or collect it again.

    Args:
        platform: "bluesky", "x" or "mastodon".
        sources: Addresses, handles, hashtags or words.
        secrets: Tokens and passwords, by the names of their environment variables. By default they come from the
            environment or the keyring.
        options: Any of `service`, `budget`, `grow`, `follows`, `posts`, `accounts`, `most_posts`, `listen` and
            `max_cost`, as on the command line.

    Returns:
        The import's receipt. Its `collected` says what was fetched, when and how completely.
    """
    from knownfor.workspace.imports import collecting

    plan = make_plan(platform, list(sources), options)
    found = collecting.secrets_for(plan, secrets or {})
    return collecting.run(self.folder, collecting.prepare(self.folder, plan), found, self.progress)


def collect_again(self: Workspace, number: int, secrets: Mapping[str, str] | None = None) -> Receipt:
    """Resumes a collection that was stopped. One that has finished gets what is new, and loses what was deleted."""
    from knownfor.workspace.imports import collecting

    found = collecting.secrets_for(self.collection_plan(number), secrets or {})
    return collecting.run(self.folder, number, found, self.progress)


def collections(self: Workspace) -> list[Collection]:
    """Gives each collection's number, plan and receipt, newest first."""
    from knownfor.workspace.imports import collecting

    return collecting.collections(self.folder)


def collection_plan(self: Workspace, number: int) -> Plan:
    """Gives the sources and options with which `collect_again` would run."""
    from knownfor.collect.saved import SavedCollection

    return SavedCollection(self.folder, number).plan


def delete_collection(self: Workspace, number: int) -> None:
    """Undoes a collection's import, and deletes its saved responses."""
    from knownfor.workspace.imports import collecting

    job = self.collection_job(number)
    job.cancel()
    collecting.delete(self.folder, number)
    job.forget()


def start_collecting(self: Workspace, plan: Plan, secrets: Mapping[str, str] | None = None) -> Job:
    """Does in a background job what `collect` does. The job has `status()` and `cancel()`."""
    from knownfor.workspace.imports import collecting

    found = collecting.secrets_for(plan, secrets or {})
    job = self.collection_job(collecting.prepare(self.folder, plan))
    job.start(found)
    return job


def collection_job(self: Workspace, number: int) -> Job:
    """Gives a collection's background job, whether or not anyone has started it."""
    return Job.collecting(self.folder, number)


def collection_jobs(self: Workspace) -> dict[int, Job]:
    """Gives the jobs that were started, by their collections' numbers. One that found nothing has no collection."""
    return {job.order.number: job for job in jobs_of(self.folder) if isinstance(job.order, CollectOrder)}
