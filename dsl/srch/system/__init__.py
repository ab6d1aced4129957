"""The plumbing under every solver: limits, processes, threads, the cache and optional libraries.

There is one way to run work in another process. A `worker` runs one function, which talks to its parent
through a `channel`. It has a `budget` of its own, and is killed if it overruns it, or as a `child` it works
within its parent's.
"""
