"""Many independent jobs, for `comparison` and `testing`.

`dispatch` hands them out, `guard` watches the process of one, and `journal` saves their results.
"""
