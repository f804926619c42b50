"""Rebuilds the WordNet table and the models that read tales."""
