"""What `comparison` and `testing` share to run many jobs, each in a worker process.

`dispatch` hands the jobs out, `interim` reports on one while it runs, and `journal` saves their results.
"""
