"""Results as HTML: one file that works offline. No analysis happens here.

Each analysis has a module that chooses what to show, and in `templates/` a page, a style sheet and
a script of its name. `frame` puts these in the page that all share, `budget` and `text` keep it
small, and `templates/parts.html` has the macros for passages and for figures that save as SVG.
"""
