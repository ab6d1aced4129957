"""Why a problem that a solver proved unsolvable has no answer."""
