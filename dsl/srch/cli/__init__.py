"""The `srch` command: arguments in, the Python API, a view out.

`entry` starts its processes, `app` lists the `commands`, and a `session` holds one run's budget and output.
"""

from srch.cli.entry import main

__all__ = ["main"]
