"""`check`: proofs come first, and a listing of the reachable states settles what they leave open."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

from srch.analysis.consistency import is_consistent
from srch.analysis.effort import GaveUp
from srch.analysis.invariants import Invariants
from srch.analysis.regions.prover import is_empty
from srch.analysis.regions.region import Region
from srch.analysis.unsolvable import why_unsolvable
from srch.diagnosis.checking.findings import (
    CheckFindings,
    IdleOperator,
    Overestimate,
    ReachedFault,
    Soundness,
)
from srch.diagnosis.checking.overestimates import Surroundings, inexact, some_plan
from srch.diagnosis.checking.size import tighter_size
from srch.errors import InternalError, ModelError
from srch.problem import build
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.families import templates
from srch.problem.initial import initial_states
from srch.problem.problem import Estimate, PlanningProblem, RawState, any_fault
from srch.search.compiled.problem import StateFunction, Tolerant
from srch.search.graph import Audit, Distances, list_states, scaled
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget
from srch.system.paths import threshold

_MOST_STATES = 1 << 22
_PROOF_EFFORT = 10_000_000
_MOST_EXPLAINED = 500  # faulty operators


class Checker:
    def __init__(self, problem: PlanningProblem, budget: Budget, findings: CheckFindings) -> None:
        self.problem = problem
        self.budget = budget
        self.findings = findings
        self.invariants = Invariants(problem, budget)
        self.evaluator = Evaluator(problem)
        findings.heuristics = {
            each.name: Soundness.UNDECIDED for each in problem.estimates if not each.is_guide
        }
        findings.guides = [each.name for each in problem.estimates if each.is_guide]

    def run(self) -> None:
        findings = self.findings
        self._reason()
        most = scaled(threshold(_MOST_STATES, impatient=256), self.compiled)
        graph = StateGraph(self.compiled, keeps_steps=bool(self._undecided()))
        try:
            findings.complete = list_states(graph, initial_states(self.problem, self.budget.check), most)
        except ModelError as error:
            findings.faults.append(ReachedFault(error, None))
            return
        finally:
            findings.visited = graph.nodes.count
            self._explain_faults(graph)
        if findings.complete and not graph.goals and not findings.faults:
            findings.unsolvable = findings.unsolvable or "No reachable state is a goal."
        self._find_dead_ends(graph)
        self._find_idle(graph)
        self._audit(graph)
        del graph
        if not findings.complete and not findings.unsolvable and self._undecided():
            self._look_near_a_plan()

    def _reason(self) -> None:
        findings = self.findings
        tighter = tighter_size(self.invariants)
        findings.tighter = tighter if tighter.value < findings.size.value else None
        for heuristic in self._undecided():
            if is_consistent(self.invariants, heuristic, _PROOF_EFFORT):
                findings.heuristics[heuristic.name] = Soundness.CONSISTENT
        findings.unsolvable = why_unsolvable(self.invariants)

    @cached_property
    def compiled(self) -> Tolerant:
        return Tolerant(self.problem, self.budget)

    @cached_property
    def functions(self) -> dict[str, StateFunction]:
        return {each.name: self.compiled.estimator(each) for each in self.problem.estimates}

    def _undecided(self) -> list[Estimate]:
        verdicts = self.findings.heuristics
        return [each for each in self.problem.estimates if verdicts.get(each.name) is Soundness.UNDECIDED]

    def _explain_faults(self, graph: StateGraph) -> None:
        met = sorted((node - 1, source - 1) for source, node in enumerate(graph.faulty) if node)
        for node, operator in met[:_MOST_EXPLAINED]:
            step = partial(self.evaluator.step, operator=operator)
            self._explain(graph, node, self.evaluator.is_goal if operator < 0 else step)

    def _explain(self, graph: StateGraph, node: int, meet: Callable[[RawState], object]) -> None:
        """Repeat a fault in the reference evaluator, which words it. Each place is reported once."""
        try:
            meet(graph.nodes.state(node))
        except ModelError as error:
            if all(known.error.span != error.span for known in self.findings.faults):
                self.findings.faults.append(ReachedFault(error, graph.nodes.path(node)))
        else:
            raise InternalError("The check met a fault that the reference evaluator does not.")

    def _find_dead_ends(self, graph: StateGraph) -> None:
        """They are nothing amiss in a planning model."""

    def _find_idle(self, graph: StateGraph) -> None:
        """An operator that the listing never applied is idle if the listing is whole, or by a proof."""
        is_whole = self.findings.complete and not self.findings.faults  # a fault hides what lies beyond it
        active, effort = graph.active_names(), self.invariants.effort()
        for operator in () if is_whole else templates(self.problem.operators):
            if operator.name not in active:
                with suppress(GaveUp):
                    tried = Region(effort).where([build.any_of((operator.guard, any_fault(operator.faults)))])
                    if is_empty(self.invariants.narrow(tried)):
                        continue
                active.add(operator.name)
        self.findings.idle = [
            IdleOperator(each.name, each.span) for each in self.problem.schemas if each.name not in active
        ]

    def _audit(self, graph: StateGraph) -> None:
        findings, undecided = self.findings, {each.name for each in self._undecided()}
        remaining = Distances(graph) if undecided else None
        for estimate in self.problem.estimates:
            name = estimate.name
            if name not in undecided and not (estimate.is_guide and estimate.faults):
                continue
            audit = Audit(graph, self.functions[name], None if estimate.is_guide else remaining)
            if audit.first_fault != NONE:
                self._explain(graph, audit.first_fault, partial(self.evaluator.estimate, estimate))
            if remaining and audit.first_excess != NONE:
                node = audit.first_excess if findings.complete else audit.least_excess
                path = graph.nodes.path(node)
                if findings.complete:
                    h = evaluate(estimate.expr, graph.nodes.state(node))
                    self._refute(name, Overestimate(path, h, remaining.cost[node], is_exact=True))
                else:
                    self._refute(name, inexact(graph, remaining, estimate, node, path))
            elif name in undecided and findings.complete and audit.first_fault == NONE:
                findings.heuristics[name] = Soundness.ADMISSIBLE

    def _look_near_a_plan(self) -> None:
        if plan := some_plan(self.compiled):
            surroundings = Surroundings(self.compiled, plan)
            for heuristic in self._undecided():
                if found := surroundings.overestimate(heuristic, self.functions[heuristic.name]):
                    self._refute(heuristic.name, found)

    def _refute(self, name: str, found: Overestimate) -> None:
        if found.estimate <= found.remaining:
            raise InternalError("The check saw an overestimate that the reference evaluator does not.")
        self.findings.heuristics[name] = Soundness.FAULTY
        self.findings.overestimates[name] = found
