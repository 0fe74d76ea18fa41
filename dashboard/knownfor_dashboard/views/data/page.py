"""Data: import files or collect, see what came of them, and correct places and topics."""

from knownfor_dashboard.session import workspaces
from knownfor_dashboard.ui import controls, widgets
from knownfor_dashboard.views.data.collecting import form as collecting
from knownfor_dashboard.views.data.corrections import places, topics
from knownfor_dashboard.views.data.importing import form, history, lists

study = workspaces.current()
widgets.counts(study.info())
controls.tabs(
    {
        "Import": form.show,
        "Collect": collecting.show,
        "History": lambda: history.show(study),
        "Lists": lambda: lists.show(study),
        "Places": lambda: places.show(study),
        "Topics": lambda: topics.show(study),
    },
)
