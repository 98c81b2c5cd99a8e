"""One round of counts for a halfspace, decoded in polynomial time: an answer to Remark 9."""

from lgt.one_round.method import OneRound

__all__ = ["OneRound"]
