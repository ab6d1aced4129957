"""The Problem that every back end consumes, and the reference evaluator that judges their answers."""
