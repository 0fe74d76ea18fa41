"""The selections with which the Compare page shows a comparison."""

from knownfor.core.request import Request
from knownfor.core.task import AnyTask
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.navigation import Destination


def destination(task: AnyTask, comparison: Request) -> Destination | None:
    """None for a sweep, or for models with changed settings, which the page's first tab cannot ask for."""
    fits = comparison.fits
    if any(
        entry.value is not None or task.model_of(fit) != task.preset(fit.model).model for entry, fit in fits.items()
    ):
        return None
    test = next(iter(fits.values())).options
    values = selections.TASK.to(task.name)
    values |= selections.MODELS.within(task.name).to(comparison.options["models"])
    values |= selections.METRIC.within(task.name).to(comparison.options["metric"])
    values |= selections.TRAIN_SHARE.within(task.name).to(test["train_share"])
    values |= selections.TOPIC.to(test.get("topic"))
    values |= selections.TUNING_TRIALS.to(test["tune"] or None)
    values |= selections.GROUPING.to(comparison.options.get("by"))
    values |= selections.SPLITS.to(comparison.options.get("splits"))
    values |= selections.SEED.to(comparison.seed or None)
    return Destination("compare", values)
