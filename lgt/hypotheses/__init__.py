"""Hypothesis classes: each has an ERM, a VC dimension, a size and an exhaustive search."""

from lgt.hypotheses.base import Hypothesis, HypothesisClass, Labellings
from lgt.hypotheses.halfspace import Halfspace
from lgt.hypotheses.interval import Interval
from lgt.hypotheses.rectangle import Rectangle
from lgt.hypotheses.sparse import Sparse
from lgt.hypotheses.threshold import Threshold

__all__ = [
    "Halfspace",
    "Hypothesis",
    "HypothesisClass",
    "Interval",
    "Labellings",
    "Rectangle",
    "Sparse",
    "Threshold",
]
