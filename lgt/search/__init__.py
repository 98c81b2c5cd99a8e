"""Searches: each finds the labels of some items, given a guess that most of them fit."""
