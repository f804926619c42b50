"""Narrative schemas (Chambers and Jurafsky 2009; Simonson and Davis) and their evaluation.

An `EventTable` is read from a corpus, `count` sums its pairs of slots, `weigh` turns the counts
into scores, a germinator grows schemas from those, `select` drops the near-copies, and `induce`
does all of it and ranks them.
"""
