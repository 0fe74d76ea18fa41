"""The `Workspace` class, which is the index of the API."""

import os
from pathlib import Path

from knownfor.api import (
    _biaswatch,
    _collecting,
    _comparing,
    _corrections,
    _data,
    _exports,
    _insights,
    _jobs,
    _labelling,
    _profiles,
    _recommending,
    _runs,
    _themes,
    _views,
)
from knownfor.core.errors import WorkspaceError
from knownfor.core.files import data_folder
from knownfor.core.progress import Progress, silent


class Workspace:
    """One study's data and runs, in a folder that the first import creates.

    It holds nothing open, so notebooks, commands and the dashboard can share the folder. A frame that comes from a fit
    has the run's id in `attrs["run"]`, and what a reader must know about it in `attrs["notes"]`. An account may be
    given by its id or by its handle. A mistake raises `knownfor.KnownforError`.

    Args:
        folder: Where the workspace is. By default it is `workspace` in your data folder.
        progress: Called during long work with the share that is done, from 0 to 1, and the current step.
        cluster: The address of a Dask scheduler. Fits that can run apart are sent there, with their data.
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, progress: Progress = silent, cluster: str | None = None
    ) -> None:
        self.folder = Path(folder).expanduser().absolute() if folder else data_folder() / "workspace"
        self.progress = progress
        self.cluster = cluster
        if "?" in str(self.folder):  # DuckDB would take the rest for a URL's query, and misplace its log.
            raise WorkspaceError(f"A workspace's path cannot hold a question mark, as {self.folder} does. Rename it.")
        if self.folder.is_file():
            raise WorkspaceError(f"{self.folder} is a file, and a workspace is a folder. Give a folder's path.")

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    # Bringing data in, and asking what there is.
    import_data = _data.import_data
    preview = _data.preview
    imports = _data.imports
    undo = _data.undo
    info = _data.info
    accounts = _data.accounts
    posts = _data.posts
    lists = _data.lists
    dataset = _data.dataset
    fingerprint = _data.fingerprint
    data_version = _data.data_version

    # Collecting from the platforms.
    collect = _collecting.collect
    collect_again = _collecting.collect_again
    collections = _collecting.collections
    collection_plan = _collecting.collection_plan
    delete_collection = _collecting.delete_collection
    start_collecting = _collecting.start_collecting
    collection_job = _collecting.collection_job
    collection_jobs = _collecting.collection_jobs

    # Places and topics, and their corrections.
    places = _corrections.places
    place_sources = _corrections.place_sources
    correct_place = _corrections.correct_place
    restore_place = _corrections.restore_place
    topics = _corrections.topics
    rename_topics = _corrections.rename_topics
    hide_topics = _corrections.hide_topics
    restore_topics = _corrections.restore_topics
    stand_in = _corrections.stand_in
    corrections = _corrections.corrections

    # Answers that need no model.
    readiness = _insights.readiness
    search = _insights.search
    account = _insights.account
    locality = _insights.locality
    distance_unit = _insights.distance_unit
    evidence = _insights.evidence
    profile_similarity = _insights.profile_similarity

    # The tasks.
    recommend = _recommending.recommend
    find_experts = _recommending.find_experts
    known_for = _profiles.known_for
    geo_topic = _profiles.geo_topic
    inspect_geo_topic = _profiles.inspect_geo_topic
    compare = _comparing.compare
    comparison = _comparing.comparison

    # Tracing a dispute, and checking the result.
    hashtags = _biaswatch.hashtags
    biaswatch = _biaswatch.biaswatch
    dispute = _biaswatch.dispute
    dispute_of = _biaswatch.dispute_of
    stances = _biaswatch.stances
    known_stances = _biaswatch.known_stances
    check_stance = _biaswatch.check_stance
    compare_stance = _biaswatch.compare_stance
    stance_comparison = _biaswatch.stance_comparison
    stability = _biaswatch.stability
    stability_requests = _biaswatch.stability_requests

    # What is being said, and by which groups.
    conversation = _themes.conversation
    themes = _themes.themes
    post_themes = _themes.post_themes
    rename_themes = _themes.rename_themes
    hide_themes = _themes.hide_themes
    restore_themes = _themes.restore_themes

    # Teaching BiasWatch.
    authors_to_label = _labelling.authors_to_label
    labelling_round = _labelling.labelling_round
    label = _labelling.label
    unlabel = _labelling.unlabel
    labels = _labelling.labels
    adopt_labels = _labelling.adopt_labels
    encoder = _labelling.encoder
    get_encoder = _labelling.get_encoder
    remove_encoder = _labelling.remove_encoder

    # Requests and runs.
    tasks = _runs.tasks
    request = _runs.request
    fit = _runs.fit
    fit_all = _runs.fit_all
    saved_run = _runs.saved_run
    saved_runs = _runs.saved_runs
    current_runs = _runs.current_runs
    choose_run = _runs.choose_run
    keep_run = _runs.keep_run
    run = _runs.run
    result = _runs.result
    rerun = _runs.rerun
    delete_run = _runs.delete_run
    runs = _runs.runs

    # Fitting in the background.
    job = _jobs.job
    rerun_job = _jobs.rerun_job
    unfinished_jobs = _jobs.unfinished_jobs

    # For screens.
    holdings = _views.holdings
    atlas = _views.atlas
    preferred_runs = _views.preferred_runs
    table_layouts = _views.table_layouts
    table_names = _views.table_names
    comparison_fits = _views.comparison_fits
    compare_saved = _views.compare_saved
    job_cluster = _views.job_cluster
    most_splits = _views.most_splits

    # Sharing results, and protecting the people in them.
    export = _exports.export
    prepare_export = _exports.prepare_export
    report = _exports.report
    pseudonyms = _exports.pseudonyms
    identify = _exports.identify
    erase = _exports.erase
    delete = _exports.delete
