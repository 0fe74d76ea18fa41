"""The one path from a request to its run. The API, the commands, the pages and the worker all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from knownfor.core.executors import Executor
from knownfor.core.progress import Progress, portion, silent
from knownfor.core.request import Request
from knownfor.core.run import Reproduction, Run
from knownfor.running.comparing import compare
from knownfor.running.executors.cluster import Cluster
from knownfor.running.executors.local import Local
from knownfor.running.fitting import Outcome, execute
from knownfor.workspace.runs import find_run, keep_run, list_runs, mark_chosen, passing_runs
from knownfor.workspace.summary import read_version


@dataclass(frozen=True)
class Runner:
    workspace: Path
    progress: Progress = silent
    cluster: str | None = None
    """The address of a Dask scheduler, to which independent fits are sent."""

    def fit(self, request: Request, afresh: bool = False) -> Run:
        """The run that the analyst asks for: a saved one that answers the request, or else a new one."""
        if request.kind == "comparison":
            run = compare(self.workspace, request, partial(self.fit_all, afresh=afresh), afresh)
        else:
            [run] = self.fit_or_raise([request], afresh)
        mark_chosen(run)
        return run

    def fit_or_raise(self, requests: Sequence[Request], afresh: bool = False) -> list[Run]:
        runs = []
        for outcome in self.fit_all(requests, afresh):
            if not isinstance(outcome, Run):
                raise outcome
            runs.append(outcome)
        return runs

    def fit_all(self, requests: Sequence[Request], afresh: bool = False) -> list[Outcome]:
        """For each request its run, or the error that says why the data cannot answer it."""
        saved = [] if afresh else list_runs(self.workspace) + passing_runs(self.workspace)
        version = read_version(self.workspace)
        outcomes: dict[int, Outcome] = {}
        missing_by_task: dict[str, list[int]] = {}
        for at, request in enumerate(requests):
            if run := next((run for run in saved if run.answers(request, version)), None):
                outcomes[at] = run
            else:
                missing_by_task.setdefault(request.task, []).append(at)

        for number, missing in enumerate(missing_by_task.values()):
            progress = portion(self.progress, number / len(missing_by_task), (number + 1) / len(missing_by_task))
            fitted = execute(self.workspace, [requests[at] for at in missing], progress, self._executor(), afresh)
            outcomes.update(zip(missing, fitted, strict=True))
        return [outcomes[at] for at in range(len(requests))]

    def rerun(self, run_id: str) -> tuple[Run, Reproduction]:
        earlier = find_run(self.workspace, run_id)
        again = keep_run(self.workspace, self.fit(earlier.request, afresh=True))
        return again, again.compared_with(earlier)

    def _executor(self) -> Executor:
        address = (self.cluster or "").strip()
        return Cluster(address) if address else Local()
