"""Results as HTML: one file that works offline. No analysis happens here.

`frame.render` puts a page in the frame that all reports share. Each analysis has a module that
chooses what to show, and in `templates/` a page, a style sheet and a script of its name.
"""
