"""Guided recovery: pools chosen from calibrated chances."""
