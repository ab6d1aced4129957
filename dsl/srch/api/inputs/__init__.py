"""What a caller gives: `arguments`, solvers' `settings`, and the `sources` of a model."""
