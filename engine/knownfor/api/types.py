"""What the API's methods for importing and for background fits take, give and raise."""

from knownfor.ingest.preview import Preview, asking
from knownfor.ingest.questions import Answer, Question, UnansweredError
from knownfor.ingest.sources.walk import Source, Upload
from knownfor.ingest.staging.times import DateOrder, DateOrderError
from knownfor.running.jobs import Job
from knownfor.workspace.imports.collecting import Collection

__all__ = [
    "Answer",
    "Collection",
    "DateOrder",
    "DateOrderError",
    "Job",
    "Preview",
    "Question",
    "Source",
    "UnansweredError",
    "Upload",
    "asking",
]
