"""`check` on a game: what a planning model gets, and the states in which play is stuck."""

from dataclasses import replace
from typing import cast

from srch.diagnosis.checking.checker import Checker
from srch.diagnosis.checking.findings import CheckFindings, ReachedFault
from srch.errors import ModelError, counted
from srch.games.compiled import CompiledGame
from srch.games.retrograde import Retrograde
from srch.problem.evaluator import describe
from srch.problem.games import ChanceOnCycle, GameProblem, stuck
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget


class GameChecker(Checker):
    def __init__(self, game: GameProblem, budget: Budget, findings: CheckFindings) -> None:
        guides = tuple(
            each._replace(is_guide=True) for each in game.estimates
        )  # no solver of games trusts one
        super().__init__(replace(game, estimates=guides), budget, findings)

    def run(self) -> None:
        super().run()
        game, findings = cast(GameProblem, self.problem), self.findings
        if game.chance and findings.complete and not findings.faults:
            try:
                Retrograde(CompiledGame(game, self.budget), lambda: None).solve()
            except ChanceOnCycle as error:
                findings.warnings.append(ReachedFault(error, None))

    def _find_dead_ends(self, graph: StateGraph) -> None:
        if not graph.dead_ends or self.findings.faults:  # a step that meets a fault looks like none
            return
        game, node = cast(GameProblem, self.problem), graph.first_dead_end
        state, path = graph.nodes.state(node), graph.nodes.path(node)
        if not game.counts_costs:
            self.findings.faults.append(ReachedFault(stuck(game, state), path))
            return
        states = f"{'' if self.findings.complete else 'at least '}{counted(graph.dead_ends, 'state')}"
        cause = f"You lose in {states} where no step applies, such as {describe(game, state)}."
        self.findings.warnings.append(ReachedFault(ModelError(cause, "", game.goal.conditions[0].span), path))
