"""The global conditions that CP-SAT takes whole, each as a message of its `cp_model.proto`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from srch.constraints import flat
from srch.constraints.flat import FALSE, TRUE, Linear, Literal
from srch.constraints.lowering.flatten import Forms
from srch.constraints.lowering.intervals import Interval, on_one_machine, with_demands
from srch.constraints.lowering.terms import Terms
from srch.problem.domain import Domain
from srch.problem.globals.automata import Regular
from srch.problem.globals.distinct import AllDifferent
from srch.problem.globals.resources import Cumulative
from srch.problem.globals.routes import DEPOT, Routes
from srch.problem.globals.subcircuit import Subcircuit
from srch.problem.globals.tours import Circuit, HamiltonianPath, Tour, strands_a_node


@dataclass
class ConstraintProto(flat.Whole):
    """One of CP-SAT's own constraints: its name and fields, and what `limits` and `tuning` need to know."""

    name: str
    expressions: Mapping[str, Sequence[Linear]] = field(default_factory=dict)  # all affine
    numbers: Mapping[str, int | Sequence[int]] = field(default_factory=dict)
    when: Literal = TRUE
    largest_product: int = 0  # that CP-SAT computes for it, beyond a weight times a variable
    arcs: int = 0  # how many literals it has that stand for the arcs of a graph
    is_scheduling: bool = False


def _all_different(terms: Terms, node: AllDifferent, when: Literal) -> flat.Constraint | None:
    if when != TRUE:
        return None
    items = [terms.affine(arg) for arg in node.args]
    origin = min(item.offset for item in items)  # only differences matter, and small numbers are safer
    return ConstraintProto("all_diff", {"exprs": [item.plus(-origin) for item in items]})


def _automaton(terms: Terms, node: Regular, when: Literal) -> flat.Constraint | None:
    if when != TRUE:
        return None
    moves = [(state, value, after) for (state, value), after in node.moves.rows.items() if after >= 0]
    last = list(node.last & Domain.of(after for _, _, after in moves))
    if not last:
        return flat.Clause(())
    tails, labels, heads = zip(*moves, strict=True)
    return ConstraintProto(
        "automaton",
        {"exprs": [terms.affine(arg) for arg in node.args]},
        {
            "starting_state": node.first,
            "final_states": last,
            "transition_tail": tails,
            "transition_label": labels,
            "transition_head": heads,
        },
    )


def _circuit(terms: Terms, tour: Tour, when: Literal) -> flat.Constraint:
    """CP-SAT has a literal for each arc. Its cycle skips each node whose arc to itself is chosen."""
    exits = []  # for each node, where each of its literals leads
    for tail, successor in enumerate(tour.cycle):
        terms.check()
        values = {literal: value for value, literal in terms.cases(successor, tour.nodes) if literal != FALSE}
        exits.append(tour.heads(tail, values))
    if strands_a_node(exits):
        return flat.Clause([~when])
    arcs = [(tail, head, literal) for tail, heads in enumerate(exits) for literal, head in heads.items()]
    if when == TRUE:
        terms.exclusive.update(map(frozenset, exits))
    else:  # where the tour need not hold, every node is skipped
        arcs = [(tail, head, terms.model.conjunction((when, literal))) for tail, head, literal in arcs]
        arcs += [(node, node, ~when) for node in range(len(exits))]
    return _graph("circuit", arcs)


def _subcircuit(terms: Terms, node: Subcircuit, when: Literal) -> flat.Constraint | None:
    if when != TRUE:
        return None
    exits = []
    for successor in node.args:
        terms.check()
        exits.append(
            {literal: head for head, literal in terms.cases(successor, node.nodes) if literal != FALSE}
        )
    if strands_a_node(exits):
        return flat.Clause(())
    terms.exclusive.update(map(frozenset, exits))
    arcs = [(tail, head, literal) for tail, heads in enumerate(exits) for literal, head in heads.items()]
    return _graph("circuit", arcs)


def _routes(terms: Terms, node: Routes, when: Literal) -> flat.Constraint | None:
    """The literal of the arc from the depot to a stop is also that of `stop not in next`."""
    if when != TRUE:
        return None
    arcs, entering = [], {stop: list[Literal]() for stop in range(len(node.args) + 1)}
    for tail, successor in enumerate(node.args, 1):
        terms.check()
        places = Domain.between(tail, tail).complement(DEPOT, len(node.args))
        exits = {head: literal for head, literal in terms.cases(successor, places) if literal != FALSE}
        if not exits:
            return flat.Clause(())
        terms.exclusive.add(frozenset(exits.values()))
        for head, literal in exits.items():
            arcs.append((tail, head, literal))
            entering[head].append(literal)
    if not entering.pop(DEPOT):
        return flat.Clause(())
    arcs += [(DEPOT, stop, terms.model.none_of(literals)) for stop, literals in entering.items()]
    return _graph("routes", arcs)


def _graph(name: str, arcs: list[tuple[int, int, Literal]]) -> ConstraintProto:
    columns = dict(zip(("tails", "heads", "literals"), zip(*arcs, strict=True), strict=True))
    return ConstraintProto(name, numbers=columns, arcs=len(arcs))


def _resource(terms: Terms, node: Cumulative, when: Literal) -> flat.Constraint:
    model = terms.model
    if node.is_one_machine:
        intervals = _counted_from_zero(on_one_machine(terms, node, when))
        return ConstraintProto("no_overlap", numbers=_declared(model, intervals), is_scheduling=True)
    intervals, demands = with_demands(terms, node, when)
    intervals = _counted_from_zero(intervals)
    capacity = terms.affine(node.capacity)
    load = sum(model.span(amount).hi for amount in (capacity, *demands))
    first = min(0, *(model.span(each.start).lo for each in intervals))
    last = max(0, *(model.span(each.end).hi for each in intervals))
    return ConstraintProto(
        "cumulative",
        {"demands": demands, "capacity": [capacity]},
        _declared(model, intervals),
        largest_product=load * (last - first),  # its reasoning on energy multiplies loads by spans of time
        is_scheduling=True,
    )


def _counted_from_zero(intervals: list[Interval]) -> list[Interval]:
    """Only differences of times matter, and small numbers are safer."""
    origin = min(each.start.offset for each in intervals)
    return [each._replace(start=each.start.plus(-origin), end=each.end.plus(-origin)) for each in intervals]


def _declared(model: flat.FlatModel, intervals: list[Interval]) -> dict[str, range]:
    """Add the intervals, and give the field that refers to them by their places among the constraints."""
    first = len(model.constraints)
    for start, length, end, present in intervals:
        parts = {"start": [start], "size": [length], "end": [end]}
        model.constraints.append(ConstraintProto("interval", parts, when=present))
    return {"intervals": range(first, len(model.constraints))}


FORMS: Forms = {
    AllDifferent: _all_different,
    Regular: _automaton,
    Circuit: _circuit,
    HamiltonianPath: _circuit,
    Subcircuit: _subcircuit,
    Routes: _routes,
    Cumulative: _resource,
}
