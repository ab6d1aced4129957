"""The plumbing under every solver: limits, processes, threads, the cache and optional libraries.

There is one way to run work in another process. A `child` runs one function, which talks to its parent
through a `channel`. A `worker` is a child that has a `budget` of its own, and is killed if it overruns it.
"""
