"""Records dead-end filling afterwards: its kernel keeps the order and the round of every state filled."""

from itertools import groupby

from srch.problem.trace import MOST_EVENTS, Filling, SearchTrace
from srch.search.kernels.filling import DeadEndFilling
from srch.search.recording.breadth_first import visits_in_layers
from srch.search.recording.watch import most_sampled


def prepend_filling(trace: SearchTrace, filling: DeadEndFilling) -> None:
    """Make the trace of the search that followed the filling a trace of both."""
    model, nodes = filling.model, filling.nodes
    order = filling.filling_order()[: most_sampled(model)]
    rounds = [
        Filling(tuple(model.unpack(nodes.states, node * model.width) for node in group))
        for _, group in groupby(order, filling.round_of)
    ]
    if len(order) < filling.filled or len(rounds) > MOST_EVENTS:
        trace.cut, trace.events, trace.nodes = True, [], []
        del rounds[min(MOST_EVENTS, len(rounds) - 1) :]  # the last may be incomplete
    trace.algorithm, trace.events[:0] = "nayfeth", rounds
    if trace.cut:
        trace.reached = nodes.count
        trace.sample = [
            visit._replace(filled=turn, expanded=False) if (turn := filling.round_of(visit.number)) else visit
            for visit in visits_in_layers(nodes, nodes.count)
        ]
