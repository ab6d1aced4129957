"""Results and errors as people and scripts read them. A view returns text; the command prints it.

The formats are `text`, JSON `documents`, the HTML `page` and `exports`. They share `terminal`, which makes
a user's text safe to show, and the contents of a `comparison`.

What differs between classes of answer or of trace is a `singledispatch` function, such as `answer_text` or
`trace_tree`. The views of a new class can all be registered from one module.
"""
