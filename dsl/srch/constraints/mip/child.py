"""The child process's side of the adapter for SCIP.

It uses the bindings under OR-Tools' MathOpt, which take a whole model at once and import quickly.
"""

import math
import time
from typing import Any

from ortools.math_opt import callback_pb2, model_parameters_pb2, model_pb2, parameters_pb2, result_pb2
from ortools.math_opt.core.python import solver

from srch.constraints.mip import tolerances
from srch.constraints.mip.program import Program
from srch.constraints.mip.request import Request
from srch.constraints.updates import UPDATE_SECONDS, Update
from srch.system.channel import Channel


def serve(channel: Channel) -> None:
    while True:
        channel.send(_Search(channel.receive(), channel).run())


class _Search:
    def __init__(self, request: Request, channel: Channel) -> None:
        self.request, self.program, self.channel = request, request.program, channel
        self.unit = tolerances.cost_unit(self.program)
        self.cost, self.bound, self.nodes = math.inf, -math.inf, 0
        self.next_report = 0.0

    def run(self) -> Update:
        registration = callback_pb2.CallbackRegistrationProto(
            request_registration=[
                callback_pb2.CALLBACK_EVENT_MIP_SOLUTION,
                callback_pb2.CALLBACK_EVENT_MIP_NODE,
            ]
        )
        registration.mip_node_filter.filter_by_ids = True  # to no ids, since only the bound is wanted
        start = model_parameters_pb2.ModelSolveParametersProto()
        if self.request.hint:
            _fill(start.solution_hints.add().variable_values, sorted(self.request.hint.items()))
        try:
            result = solver.solve(
                _model(self.program, self.unit),
                parameters_pb2.SOLVER_TYPE_GSCIP,
                parameters_pb2.SolverInitializerProto(),
                self._parameters(),
                start,
                None,
                registration,
                self._on_event,
                None,
            )
        except Exception as error:  # the bindings have no class of their own for SCIP's numerical troubles
            return self._update([])._replace(finished=True, failure=("ERROR", str(error)))
        found = [
            each for one in result.solutions for each in self._improving(one.primal_solution.variable_values)
        ]
        self.nodes, ending = result.solve_stats.node_count, result.termination
        is_proof = ending.reason in (
            result_pb2.TERMINATION_REASON_OPTIMAL,
            result_pb2.TERMINATION_REASON_INFEASIBLE,
        )
        if is_proof:
            self.bound = ending.objective_bounds.dual_bound * self.unit if result.solutions else math.inf
        return self._update(found)._replace(
            finished=True, failure=None if is_proof else ("STOPPED", ending.detail)
        )

    def _parameters(self) -> Any:
        parameters = parameters_pb2.SolveParametersProto(
            random_seed=self.request.seed, relative_gap_tolerance=0, absolute_gap_tolerance=0
        )
        parameters.gscip.real_params["numerics/feastol"] = tolerances.FEASIBILITY
        parameters.gscip.real_params["numerics/dualfeastol"] = tolerances.OPTIMALITY
        parameters.gscip.bool_params["misc/scaleobj"] = self.unit == 1  # it would make the costs whole again
        return parameters

    def _on_event(self, event: Any) -> Any:
        is_solution = event.event == callback_pb2.CALLBACK_EVENT_MIP_SOLUTION
        found = self._improving(event.primal_solution_vector) if is_solution else []
        if event.mip_stats.HasField("dual_bound") and math.isfinite(event.mip_stats.dual_bound):
            self.bound = max(self.bound, event.mip_stats.dual_bound * self.unit)
        self.nodes = event.mip_stats.explored_nodes
        if found or time.monotonic() >= self.next_report:
            self.next_report = time.monotonic() + UPDATE_SECONDS
            self.channel.send(self._update(found))
        return callback_pb2.CallbackResultProto()

    def _improving(self, vector: Any) -> list[list[int]]:
        """A candidate in whole numbers, if in exact arithmetic it is a solution, and the best yet."""
        solution = [0] * len(self.program.bounds)
        for variable, value in zip(vector.ids, vector.values, strict=True):
            solution[variable] = round(value)
        cost = sum(weight * solution[variable] for variable, weight in self.program.costs)
        if cost >= self.cost or not self.program.holds(solution):
            return []
        self.cost = cost
        return [solution]

    def _update(self, solutions: list[list[int]]) -> Update:
        return Update(solutions, 0, {"nodes": self.nodes}, bound=self.bound)


def _model(program: Program, unit: int) -> Any:
    model = model_pb2.ModelProto()
    variables, rows, matrix = model.variables, model.linear_constraints, model.linear_constraint_matrix
    variables.ids.extend(range(len(program.bounds)))
    variables.lower_bounds.extend(lo for lo, _ in program.bounds)
    variables.upper_bounds.extend(hi for _, hi in program.bounds)
    variables.integers.extend([True] * len(program.bounds))
    rows.ids.extend(range(len(program.rows)))
    rows.lower_bounds.extend(-math.inf if row.lo is None else row.lo for row in program.rows)
    rows.upper_bounds.extend(math.inf if row.hi is None else row.hi for row in program.rows)
    matrix.row_ids.extend(at for at, row in enumerate(program.rows) for _ in row.terms)
    matrix.column_ids.extend(variable for row in program.rows for variable, _ in row.terms)
    matrix.coefficients.extend(weight for row in program.rows for _, weight in row.terms)
    _fill(model.objective.linear_coefficients, sorted((at, weight / unit) for at, weight in program.costs))
    return model


def _fill(vector: Any, entries: list[tuple[int, Any]]) -> None:
    vector.ids.extend(at for at, _ in entries)
    vector.values.extend(value for _, value in entries)
