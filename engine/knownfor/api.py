"""The Python API. It mirrors the commands, and takes and returns pandas frames.

Analyses are imported where they are used, so that counting or importing never waits for numba.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from knownfor.errors import MissingDataError, TooLargeError, WorkspaceError
from knownfor.progress import Progress, silent
from knownfor.workspace import database, summary
from knownfor.workspace.runs import Request, Run, answering, find_run, list_runs

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.biaswatch.dispute import Dispute
    from knownfor.dataset import Dataset, Part
    from knownfor.ingest.receipt import Receipt
    from knownfor.ingest.sources import Source
    from knownfor.ingest.times import DateOrder
    from knownfor.recommend.comparison import Slicing


def data_folder() -> Path:
    """Where the default workspace and the sample's live."""
    return Path(os.environ.get("KNOWNFOR_HOME") or user_data_path("knownfor", appauthor=False)).absolute()


class Workspace:
    """One study's data and runs, in a folder that the first import creates.

    It holds nothing open, so notebooks, commands and the dashboard can share the folder. A fit's frame carries the
    run's id in `attrs["run"]`, and what a reader must know about it in `attrs["notes"]`.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, progress: Progress = silent) -> None:
        self.folder = Path(folder).expanduser().absolute() if folder else data_folder() / "workspace"
        self.progress = progress
        if "?" in str(self.folder):  # DuckDB would take the rest for a URL's query, and misplace its log.
            raise WorkspaceError(f"A workspace's path cannot hold a question mark, as {self.folder} does. Rename it.")
        if self.folder.is_file():
            raise WorkspaceError(f"{self.folder} is a file, and a workspace is a folder. Give a folder's path.")

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    def import_data(
        self, *sources: "Source", dates: "DateOrder | None" = None, encoding: str | None = None
    ) -> "Receipt":
        """Load files, folders, zips or frames: all of them or, on an error, none."""
        from knownfor.ingest.staging import stage
        from knownfor.workspace.store import store

        with database.scratch() as db:
            staged = stage(db, sources, dates, encoding, self.progress)
            self.progress(0.8, "Storing the rows")
            return store(db, self.folder, staged)

    def info(self) -> dict[str, int]:
        """How many accounts, lists, listings, follows and posts there are."""
        with database.reading(self.folder) as db:
            return summary.counts(db)

    def imports(self) -> list[summary.PastImport]:
        """The receipt of each import that brought something, newest first."""
        with database.reading(self.folder) as db:
            return summary.past_imports(db)

    def fingerprint(self) -> str:
        with database.reading(self.folder) as db:
            return summary.fingerprint(db)

    def dataset(self, *parts: "Part") -> "Dataset":
        """The accounts and the named parts, as the arrays that models take."""
        from knownfor.workspace.loading import load_dataset

        return load_dataset(self.folder, parts)

    def accounts(self) -> "pd.DataFrame":
        """Every account, with its coordinates where they are known."""
        from knownfor.workspace.loading import load_accounts

        accounts = load_accounts(self.folder)
        if accounts.empty:
            raise MissingDataError(f"The workspace at {self.folder} is empty. Import some files first.")
        return accounts

    def locality(self, topic: str | None = None, grid: float = 1.0) -> "pd.DataFrame":
        """Entropy and spread of every member that a located curator lists."""
        from knownfor.locality.measures import locality

        return locality(self.dataset("listings"), topic, grid)

    def recommend(
        self,
        k: int = 10,
        account: str | None = None,
        topic: str | None = None,
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """The `k` best experts to add, with reasons, for every curator or for the one with this id or handle."""
        from knownfor.fitting import make_request
        from knownfor.recommend.task import find_curator, saved_depth, shortlist

        request = make_request("recommend", model, settings or {}, seed, k=saved_depth(k), topic=topic)
        curator = None if account is None else find_curator(self.dataset("listings"), str(account))
        return shortlist(self._result(self.fit(request)), k, curator)

    def find_experts(
        self,
        topic: str | None = None,
        near: str | None = None,
        like: str | Sequence[str] = (),
        k: int = 20,
        within: float = 100,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """Experts for someone who is not in the data: on a topic, near a town or "lat, lon", or like some accounts.

        Near means that they live `within` so many miles or, if unlocated, that half of their curators do.
        """
        from knownfor.fitting import make_request

        options = {"k": k, "topic": topic, "newcomer": True, "near": near, "within": within, "like": like}
        return self._result(self.fit(make_request("recommend", None, settings or {}, seed, **options)))

    def compare_recommenders(
        self,
        models: Sequence[str] | None = None,
        metric: str = "ndcg@10",
        by: "Slicing | None" = None,
        sweep: Mapping[str, Sequence[Any]] | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        **protocol: Any,
    ) -> "pd.DataFrame":
        """One row a model, on the same held-out listings, with intervals and a verdict on `metric`.

        `by` adds rows for groups of curators: history, topic or region. `sweep` gives one setting, or `train_share`,
        several values. The `protocol` may set `train_share`, `topic`, and `tune`, a budget of trials for each model.
        """
        from knownfor.recommend import comparison

        comparison.check_metric(metric)
        requests = comparison.requests(models, sweep, settings or {}, seed, protocol)
        runs, declined = {}, list[str]()
        for entry, request in requests.items():
            try:
                runs[entry] = self.fit(request)
            except TooLargeError as error:
                if len(declined) == len(requests) - 1:
                    raise
                declined.append(f"{entry[0]} is left out. {error}")
        table = comparison.table(runs, metric, by)
        table.attrs["notes"] += declined
        return table

    def evidence(self, view: str) -> "pd.DataFrame":
        """Whether context matters here: distance-by-city, distance-by-topic, shared-topics, ties or follows."""
        from knownfor.recommend.evidence import evidence

        return evidence(self.dataset("listings", "follows"), view)

    def hashtags(self, pairs: bool = False, **post_filter: Any) -> "pd.DataFrame":
        """Hashtags by their number of authors or, with `pairs`, likely opposing seeds. The filter is `biaswatch`'s."""
        from knownfor.biaswatch.corpus import PostFilter
        from knownfor.biaswatch.seeds import hashtag_table, opposing_pairs

        corpus = PostFilter.checked(post_filter).corpus(self.dataset("posts"))
        return (opposing_pairs if pairs else hashtag_table)(corpus).reset_index(drop=True)

    def biaswatch(
        self,
        pro: str | Sequence[str],
        anti: str | Sequence[str],
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> "pd.DataFrame":
        """A score for every author, from 1 on the side of the hashtags `pro` to -1 on that of `anti`.

        The options `keywords`, `since` and `until` pick the topic's posts; `drop` bars hashtags from being themes.
        """
        from knownfor.fitting import make_request

        return self._result(
            self.fit(make_request("biaswatch", model, settings or {}, seed, pro=pro, anti=anti, **options))
        )

    def dispute(self, *arguments: Any, **options: Any) -> "Dispute":
        """Takes what `biaswatch` takes, and gives the themes, timeline, evidence and the rest beside the scores."""
        from knownfor.biaswatch.dispute import Dispute
        from knownfor.biaswatch.task import Options

        run = find_run(self.folder, self.biaswatch(*arguments, **options).attrs["run"])
        data = self.dataset("posts", "follows")
        if data.fingerprint != run.record.fingerprint:  # An import came between the two.
            return self.dispute(*arguments, **options)
        return Dispute(data, Options.checked(run.record.request.options).corpus(data), run)

    def stances(self) -> "pd.DataFrame":
        """Imported stances, and the labels that `label` or the dashboard saved."""
        from knownfor.workspace.stances import load_stances

        return load_stances(self.folder)

    def label(self, account_id: str, stance: int | None, topic: str = "") -> None:
        """Record an account's side: 1, -1, 0 for neutral, or None for unclear. Labels are for scoring only."""
        from knownfor.workspace.stances import save_label

        save_label(self.folder, account_id, topic, stance)

    def compare_stance(
        self, dispute: "Dispute", models: Sequence[str] | None = None, stances: str | None = None
    ) -> "pd.DataFrame":
        """Every estimator, or those named, against the known stances on the topic `stances`."""
        from knownfor.biaswatch import trials
        from knownfor.workspace.stances import stances_on

        known = stances_on(self.stances(), stances)
        trials.compare_models(dispute, {"": dispute.run}, known)  # Refuses before the fits if there is no truth.
        runs = {name: self.fit(request) for name, request in trials.model_requests(dispute, models).items()}
        return trials.compare_models(dispute, runs, known)

    def stability(self, dispute: "Dispute", stances: str | None = None) -> "pd.DataFrame":
        """How much the sides change when other leading themes are taken as the seeds."""
        from knownfor.biaswatch import trials
        from knownfor.workspace.stances import stances_on

        known = stances_on(self.stances(), stances)
        runs = {pair: self.fit(request) for pair, request in trials.seed_requests(dispute).items()}
        return trials.compare_seeds(dispute, runs, known)

    def fit(self, request: Request) -> Run:
        """The saved run that answers `request` on the present data, fitted now if there is none."""
        from knownfor.fitting import execute

        saved = answering(list_runs(self.folder), request, self.fingerprint())
        return saved or execute(self.folder, request, self.progress)

    def result(self, run_id: str, table: str | None = None) -> "pd.DataFrame":
        """A table of a saved run; by default its main one."""
        return self._result(find_run(self.folder, run_id), table)

    def runs(self) -> "pd.DataFrame":
        """The saved runs, newest first. `data` says whether the workspace has changed since."""
        import pandas as pd

        fingerprint = self.fingerprint()
        rows = [
            (
                run.id,
                run.record.request.task,
                run.record.request.model,
                run.record.request.describe_options(),
                run.record.request.seed,
                round(run.record.seconds, 1),
                "current" if run.record.fingerprint == fingerprint else "older",
            )
            for run in list_runs(self.folder)
        ]
        return pd.DataFrame(rows, columns=["run", "task", "model", "options", "seed", "seconds", "data"])

    def rerun(self, run_id: str) -> "pd.DataFrame":
        """Fit a saved run's request again. The notes say whether the result is the same, and what has changed."""
        from knownfor.fitting import execute

        earlier = find_run(self.folder, run_id)
        again = execute(self.folder, earlier.record.request, self.progress)
        result = self._result(again)
        result.attrs["notes"].append(again.compared_with(earlier))
        return result

    @staticmethod
    def _result(run: Run, table: str | None = None) -> "pd.DataFrame":
        from knownfor.registry import TASKS

        frame = run.table(table or TASKS[run.record.request.task].main_table)
        frame.attrs = {"run": run.id, "notes": list(run.record.notes)}
        return frame
