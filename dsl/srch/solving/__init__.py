"""From a Problem and a solver to a Result.

`run` does it once. `streams` hands on the answers of a list as they are found, and `improving` each better
one. `spreading` brings in a cluster, and `relaxing` makes rules soft.
`given_start` and `each_start` solve from many starts, which may share one `backward` search.
"""
