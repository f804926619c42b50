"""Narrative schemas (Chambers and Jurafsky 2009; Simonson and Davis) and their evaluation.

`Events` are read from a corpus, `count` sums their pairs of slots, `weigh` turns the counts into
scores, a germinator grows schemas from those, `select` drops the near-copies, and `induce` does
all of it and ranks them. `work.py` says how that is shared among workers.
"""
