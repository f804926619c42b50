"""Rebuilds the coreference network: `python -m training.coreference CORPORA`."""
