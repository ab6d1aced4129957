"""Results and errors as people and scripts read them. A view returns text; the command prints it.

The formats are `text`, JSON `documents`, the HTML `page` and `exports`. They share `terminal`, which makes
a user's text safe to show, and the contents of a `comparison`.
"""
