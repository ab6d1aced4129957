"""How much the search infers from an assignment. A solver's row in the table passes one of these."""

from enum import Enum

from srch.constraints.backtracking.store import AWAKE, FROZEN, QUIET
from srch.problem.outcome import Options, ValueOrder, VariableOrder


class Inference(Enum):
    """The value of each is the mode in which the store keeps a variable that is not yet assigned."""

    NONE = FROZEN  # a constraint can only reject the assignment
    FORWARD_CHECKING = QUIET  # it also prunes the values of unassigned variables
    ARC_CONSISTENCY = AWAKE  # and each pruned value may lead to more

    def under(self, options: Options) -> "Inference":
        """Orders that count the values left need them pruned, so they bring forward checking with them."""
        needs_pruning = (
            options.forward_checking
            or options.variable_order is VariableOrder.MOST_CONSTRAINED
            or options.value_order is ValueOrder.LEAST_CONSTRAINING
        )
        return Inference.FORWARD_CHECKING if self is Inference.NONE and needs_pruning else self
