"""Recovery from answers that arrive over days: in Python, and in a folder of worksheets."""

from lgt.session.core import Query, Session

__all__ = ["Query", "Session"]
