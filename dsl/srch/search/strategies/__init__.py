"""Algorithms that take more than one run of one kernel. Each records what it finds in an `Attempt`."""
