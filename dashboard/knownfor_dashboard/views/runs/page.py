"""Runs: what was fitted, with which settings, and how to hand it over."""

from knownfor_dashboard.session import workspaces
from knownfor_dashboard.ui import controls
from knownfor_dashboard.views.runs import saved
from knownfor_dashboard.views.runs.sharing import files, privacy, report

study = workspaces.current()
controls.tabs(
    {
        "Saved runs": lambda: saved.show(study),
        "Report": lambda: report.show(study),
        "Files": lambda: files.show(study),
        "Privacy": lambda: privacy.show(study),
    },
)
