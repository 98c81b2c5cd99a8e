"""The kinds of `data` that a config can name."""

from typing import Annotated, Any

from pydantic import PlainValidator, SerializeAsAny

from lgt_study.datasets.base import Source
from lgt_study.datasets.generated import Generated
from lgt_study.datasets.risks import Risks
from lgt_study.datasets.synthetic import Synthetic
from lgt_study.datasets.tables import PublicTable, UsersTable
from lgt_study.spec import unknown

# Each kind, by the key that marks it.
SOURCES: dict[str, type[Source]] = {
    "concept": Synthetic,
    "table": UsersTable,
    "public": PublicTable,
    "risk": Risks,
    "generator": Generated,
}


def parse(raw: Any, context: Any = None) -> Source:
    """One data spec, with one value for each key."""
    keys = list(raw) if isinstance(raw, dict) else []
    if "generator" in keys:  # whose options may have any name
        return Generated.model_validate(raw)
    if len(marks := [key for key in keys if key in SOURCES]) == 1:
        return SOURCES[marks[0]].model_validate(raw, context=context)
    known = {key: None for source in SOURCES.values() for key in source.model_fields}
    if strays := [key for key in keys if key not in known]:
        raise ValueError(unknown("key", strays[0], known))
    raise ValueError(f"write exactly one of the keys {', '.join(SOURCES)}, with its value")


AnySource = SerializeAsAny[
    Annotated[Source, PlainValidator(lambda raw, info: parse(raw, info.context))]
]
