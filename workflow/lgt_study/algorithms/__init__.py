"""The algorithms that a config can name. Those of one module share a job and its digest."""

from typing import Annotated, Any, get_args

from pydantic import PlainValidator, SerializeAsAny

from lgt_study.algorithms.adaptive import Adaptive
from lgt_study.algorithms.base import Algorithm
from lgt_study.algorithms.guided import Guiding
from lgt_study.algorithms.nonadaptive import Classical, Exhaustive
from lgt_study.algorithms.one_round import Surveying
from lgt_study.algorithms.searches import NoLearning
from lgt_study.algorithms.uncertainty import Sampling
from lgt_study.spec import unknown

ALGORITHMS: dict[str, type[Algorithm]] = {
    name: model
    for model in (NoLearning, Adaptive, Exhaustive, Classical, Guiding, Surveying, Sampling)
    for name in get_args(model.model_fields["algorithm"].annotation)
}


def parse(raw: Any) -> Algorithm:
    """One method of a scenario, with one value for each option."""
    if not isinstance(raw, dict) or "algorithm" not in raw:
        raise ValueError(f"write {{algorithm: NAME}}, with a name from {', '.join(ALGORITHMS)}")
    if str(raw["algorithm"]) not in ALGORITHMS:
        raise ValueError(unknown("algorithm", raw["algorithm"], ALGORITHMS))
    return ALGORITHMS[raw["algorithm"]].model_validate(raw)


AnyAlgorithm = SerializeAsAny[Annotated[Algorithm, PlainValidator(parse)]]
