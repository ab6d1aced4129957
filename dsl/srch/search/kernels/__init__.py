"""The searchers. Their `step` methods, and all that those call, keep to the subset of `srch.native`."""
