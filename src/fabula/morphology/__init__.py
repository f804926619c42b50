"""Propp's functions, learned from tales by model merging (Finlayson 2016).

`timeline` turns a document into actions, `automaton` and `bayes` are model merging for any
sequences, and `rules` and `learner` say which states of a set of tales to merge.
"""
