"""The layers that Finlayson had annotated by hand, from raw text: one linear model for each.

Each module has `rows`, which describes what it labels and which training shares, and `annotate`.
"""
