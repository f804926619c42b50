"""Rebuilds the weights of grouping, event coreference and climax ranking."""
