"""From a Problem and a solver to a Result.

`run` does it once. `streams` hands on answers as they are found, and `spreading` brings in a cluster.
`given_start` and `each_start` solve from many starts, which may share one `backward` search.
"""
