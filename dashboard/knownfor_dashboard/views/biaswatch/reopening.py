"""The selections with which the BiasWatch page shows a run."""

from knownfor.core.request import Request
from knownfor.tasks.biaswatch.task import TASK as BIASWATCH
from knownfor_dashboard.session import navigation, selections
from knownfor_dashboard.session.navigation import Destination
from knownfor_dashboard.session.selections import ModelSelections

MODEL = ModelSelections(BIASWATCH)
PAGE = Destination("biaswatch")
COMPARISON_TAB = selections.TAB.to(navigation.TRUST_TAB)


def destination(request: Request) -> Destination:
    options = BIASWATCH.options_of(request)
    values = MODEL.to(request)
    values |= selections.PRO_SEEDS.to(options.pro)
    values |= selections.ANTI_SEEDS.to(options.anti)
    values |= selections.REMOVED_THEMES.to(options.drop or None)
    values |= selections.KEYWORDS.to(", ".join(options.keywords) or None)
    values |= selections.SINCE.to(options.since)
    values |= selections.UNTIL.to(options.until)
    values |= selections.LANGUAGES.to(", ".join(options.languages) or None)
    values |= selections.EXCLUDED_WORDS.to(", ".join(options.exclude_words) or None)
    values |= selections.EXCLUDED_ACCOUNTS.to(", ".join(options.exclude_accounts) or None)
    values |= selections.COMMUNITIES.to(", ".join(options.communities) or None)
    values |= selections.WITHOUT_COPIES.to(options.without_copies or None)
    values |= selections.LABELS_UNTIL.to(options.labels_until)
    values |= selections.WITHOUT_ENCODER.to(None if options.encoder else True)
    return PAGE.adding(values)
