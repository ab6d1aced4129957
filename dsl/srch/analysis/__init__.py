"""What can be known of a planning problem without searching it: invariants, proofs and heuristics."""
