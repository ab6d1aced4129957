"""The front of the Python API: `load` gives a `Model`, whose methods hand the work to the packages below."""
