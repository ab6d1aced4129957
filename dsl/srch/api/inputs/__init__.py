"""What a caller gives: `arguments`, solvers' `settings`, and the `files` that hold `sources` and `data`."""
