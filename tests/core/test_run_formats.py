"""What format 1 said only in words is read into fields."""

import pandas as pd
import pytest

from knownfor.core.run import Record
from knownfor.core.run_formats import migrate_comparison

STAND_IN = "Reposts and mentions stand in for listings, with hashtags as topics."
FINDING = "On ndcg@10 for 9 curators: The best is ials, by more than chance would explain."


def stored(task, notes):
    request = {"task": task, "model": "recommend", "settings": {}, "options": {}, "seed": 0}
    made = {"fingerprint": "f", "created_at": "2027-01-02T11:33:49Z", "seconds": 1, "versions": {}}
    return Record.model_validate({"format": 1, "request": request, "notes": notes, **made})


@pytest.mark.parametrize(
    ("task", "notes", "fields"),
    [
        ("recommend", ["No follows.", STAND_IN], ("", ["No follows."], True)),
        ("recommend", [], ("", [], False)),
        ("compare", [FINDING, "No follows."], (FINDING, ["No follows."], False)),
        ("compare", ["No follows.", STAND_IN], ("", ["No follows."], True)),
    ],
)
def test_a_record_gets_its_headline_and_its_stand_in(task, notes, fields):
    record = stored(task, notes)
    assert (record.headline, record.notes, record.stand_in) == fields


def test_a_comparison_gets_its_best_rows():
    table = pd.DataFrame({"verdict": ["best", "worse than a", "no real difference from a", ""], "seconds": 1})
    assert migrate_comparison(table, 1).is_best.tolist() == [True, False, False, True]
    assert list(table) == ["verdict", "is_best", "seconds"]
