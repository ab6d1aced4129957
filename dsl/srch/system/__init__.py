"""The plumbing under every solver: limits, processes, workers, the cache and optional libraries."""
