"""Scores that several parts share."""

from fabula.metrics.scores import Counts, Score, bootstrap

__all__ = ["Counts", "Score", "bootstrap"]
