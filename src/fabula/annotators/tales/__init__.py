"""The layers that Finlayson had annotated by hand, from raw text: one linear model for each.

Each has a module with `annotate`, and `rows`, which describe what it labels and serve training too.
"""
