"""The bounds on the cost that branch and bound keeps."""

from srch.constraints.backtracking.store import DomainStore
from srch.native import inline


class CostBounds:
    """The cost is always minimized. In a model with no objective it is the constant 0."""

    def __init__(self, store: DomainStore, view: int) -> None:
        self.store = store
        self.view = view
        self.highest = store.hi(view)  # that any assignment can have
        self.floor = store.lo(view)  # no solution costs less
        self.ceiling = self.highest  # no solution that costs more is wanted

    @inline
    def least(self) -> int:
        """The least that the current domains allow. At a solution, it is that solution's cost."""
        return self.store.lo(self.view)

    @inline
    def enforce_ceiling(self) -> None:
        self.store.cut(self.view, self.ceiling + 1, self.store.hi(self.view))
