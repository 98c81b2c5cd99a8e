"""Hypothesis classes."""

from lgt.hypotheses.base import Hypothesis, HypothesisClass, Labellings

__all__ = ["Hypothesis", "HypothesisClass", "Labellings"]
