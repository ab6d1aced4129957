"""Records searches by looking into their kernels between single steps, which run as Python.

Kernels know nothing of it, so their machine code pays nothing, and they find and count what they would have.
"""

from srch.problem.outcome import Outcome
from srch.problem.trace import SearchTrace
from srch.search.kernels.best_first import BestFirst
from srch.search.kernels.bidirectional import Bidirectional
from srch.search.kernels.breadth_first import BreadthFirst
from srch.search.kernels.deepening import Deepening
from srch.search.kernels.filling import DeadEndFilling
from srch.search.kernels.kernel import Kernel
from srch.search.kernels.reflex import Reflex
from srch.search.kernels.tree import TreeSearch
from srch.search.model.model import Model
from srch.search.recording.best_first import BestFirstWatch, BidirectionalWatch, ReflexWatch, TreeWatch
from srch.search.recording.breadth_first import BreadthFirstWatch
from srch.search.recording.deepening import DeepeningWatch
from srch.search.recording.filling import prepend_filling
from srch.search.recording.watch import Watch

_MOST_SLOW_EVENTS = 20  # of a kernel whose every expansion is slow in Python


class Recorder:
    """The traces of an attempt's searches. It holds no kernel, so a dropped search frees its memory."""

    def __init__(self) -> None:
        self.traces: list[SearchTrace] = []

    def watch(self, kernel: Kernel, model: Model, is_slow: bool) -> Watch | None:
        """Begin the trace of another search, if its kernel can be recorded."""
        if watch := _watch(kernel, model):
            if is_slow:
                watch.most_events = _MOST_SLOW_EVENTS
            self.traces.append(watch.trace)
        return watch

    def add_filling(self, filling: DeadEndFilling) -> None:
        if self.traces:  # a limit may have come before the search
            prepend_filling(self.traces[0], filling)

    def chosen(self, outcome: Outcome) -> SearchTrace | None:
        """That of the search which the outcome names, or else the last."""
        named = [trace for trace in self.traces if trace.algorithm == outcome.solver]
        return next(reversed(named or self.traces), None)


def _watch(kernel: Kernel, model: Model) -> Watch | None:
    match kernel:
        case TreeSearch():
            return TreeWatch(kernel)
        case Reflex():
            return ReflexWatch(kernel)
        case BestFirst():
            return BestFirstWatch(kernel)
        case BreadthFirst():
            return BreadthFirstWatch(kernel)
        case Bidirectional():
            return BidirectionalWatch(kernel)
        case Deepening():
            return DeepeningWatch(kernel, model)
    return None
