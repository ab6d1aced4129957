"""How a global's own propagators travel through the flat model."""

from collections.abc import Callable
from dataclasses import dataclass

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork


@dataclass
class Deferred(flat.Whole):
    """A global whose arguments are lowered. It is posted later, once the flat model is complete."""

    post: Callable[[ConstraintNetwork], object]
