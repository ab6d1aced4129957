"""What a caller gives: `arguments` and solvers' `settings`, and the `files` that hold `sources` and `data`."""
