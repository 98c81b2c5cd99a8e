"""Models that score the labels of unproved items."""
