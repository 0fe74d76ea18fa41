"""The geo-topic task."""

from knownfor.core.task import Requirements, Task, WarmUp
from knownfor.data.dataset import Dataset
from knownfor.tasks.geo_topic.answer import Options, answer
from knownfor.tasks.geo_topic.columns import COLUMNS
from knownfor.tasks.geo_topic.model import GeoTopicModel
from knownfor.tasks.geo_topic.presets import PRESETS
from knownfor.tasks.geo_topic.protocol import PROTOCOL

TASK = Task[Dataset, GeoTopicModel, Options](
    name="geo-topic",
    title="Geo-topic",
    question="Where is it known for what?",
    requirements=Requirements(
        needs=("listings", "topics", "located curators"),
        gains_from=("follows",),
        rests_on="{topics}, {located_curators}",
    ),
    parts=("listings", "follows"),
    options=Options,
    models=PRESETS,
    default_model="blend",
    answer=answer,
    main_table="predictions",
    columns=COLUMNS,
    evaluation=PROTOCOL,
    warm_up=WarmUp(other_models=("bhuf-2",)),
)
