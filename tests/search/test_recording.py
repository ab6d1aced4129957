"""A trace tells what the real search did, and changes nothing."""

from dataclasses import replace
from decimal import Decimal

import pytest

from random_models import planning_model
from search.support import HANOI, SEARCHERS, problem_of, running
from srch import load, loads
from srch.analysis.relevance import prune
from srch.errors import ModelError
from srch.problem.evaluator import Evaluator
from srch.problem.outcome import Options, Ties
from srch.problem.trace import Expansion, Fate, Filling, Goal, IterationStart, Skip
from srch.solvers import SOLVERS
from srch.system.budget import Budget

VARIANTS = [
    *((name, Options(restarts=2)) for name in SEARCHERS),
    *((name, Options(depth_limit=3)) for name in SEARCHERS if SOLVERS[name].accepts("depth_limit")),
    *((name, Options(threads=2)) for name in ("ids", "idastar")),
    ("beam", Options(width=1)),
    *((name, Options(ties=Ties.FIRST)) for name in ("dfs", "ucs", "greedy", "hill-climbing")),
    *((name, Options(ties=ties)) for name in ("dfs", "astar", "beam") for ties in (Ties.NAME, Ties.LAST)),
    ("astar", Options(weight=Decimal(2))),
    *((name, Options(heuristic="hmax")) for name in ("astar", "idastar", "greedy")),
]


def outcome_of(problem, algorithm, options, speed="python"):
    try:
        with running(speed):
            return SOLVERS[algorithm].solve(problem, options, Budget(60))
    except ModelError as error:
        return error.message


def check_events(trace):
    """Each node taken heads its frontier, and its children are its state's successors."""
    evaluator, heads, waiting = Evaluator(trace.problem), {}, set()
    for event, _, _, frontier in trace.replay():
        is_cut = isinstance(event, Skip) and trace.algorithm == "beam"  # from the frontier's far end
        is_taken = (isinstance(event, Expansion | Skip) and not is_cut) or (
            isinstance(event, Goal) and not event.meets
        )
        if is_taken and trace.algorithm == "lama":  # any of its queues may have the turn
            assert event.node.number in waiting
        elif is_taken:
            assert event.node.number == heads[event.node.backward].number
        if isinstance(event, Goal) and not event.meets:
            assert evaluator.is_goal(event.node.state)
        if isinstance(event, Expansion) and not event.node.backward:
            children = [(each.operator, each.state, each.g - event.node.g) for each in event.children]
            successors = list(evaluator.successors(event.node.state))
            assert children == [
                step for step in successors if trace.algorithm != "nayfeth" or step in children
            ]
        heads = {node.backward: node for node in reversed(frontier)}
        waiting = {node.number for node in frontier}


@pytest.mark.parametrize("seed", range(13))
def test_on_random_models(seed, force):
    force("impatient")
    problem = problem_of(planning_model(seed).text)
    for algorithm, options in VARIANTS:
        plain, traced = (outcome_of(problem, algorithm, options._replace(trace=on)) for on in (False, True))
        if isinstance(plain, str):
            assert traced == plain
            continue
        if algorithm == "auto" and prune(problem, lambda: None):  # only a trace shows the irrelevant steps
            assert (traced.status, traced.cost) == (plain.status, plain.cost)
        else:
            assert replace(traced, trace=None) == plain, algorithm
        if not (trace := traced.trace):
            continue
        check_events(trace)
        expansions = [event for event in trace.events if isinstance(event, Expansion)]
        if algorithm != "auto" and not trace.cut:
            assert len(expansions) == plain.stats["expanded"]
            assert sum(len(event.children) for event in expansions) == plain.stats["generated"]
            if plain.answers:
                goal = trace.events[-1]
                assert goal.node.g + (goal.meets.g if goal.meets else 0) == plain.cost


@pytest.mark.parametrize("algorithm", ["bfs", "astar", "idastar", "bidirectional", "nayfeth"])
def test_a_cut_run_goes_on_natively(algorithm, force):
    force("impatient")
    problem = problem_of(HANOI, n=5)
    traced = outcome_of(problem, algorithm, Options(trace=True), "native")
    assert traced.trace.cut and len(traced.trace.events) in (150, 151)
    assert replace(traced, trace=None) == outcome_of(problem, algorithm, Options())


def test_a_long_search_is_sampled_from_end_to_end(force):
    force("impatient")
    model = loads("""
        state x, y: 0..69 = 0
        operator right effect x += 1
        operator down effect y += 1
        goal x == 69 and y == 69
    """)
    for solver, figure in ("bfs", "depth"), ("ucs", "g"):
        trace = model.solve(solver, trace=True).trace
        assert trace.cut and len(trace.events) == 150 and trace.reached == 4900
        assert len(trace.sample) == 490 and trace.sample[-1].number == 4890
        assert all(getattr(visit, figure) == sum(visit.state) for visit in trace.sample)


def test_fates_bounds_and_rounds(gallery):
    romania = load(gallery / "romania.srch")
    nodes = romania.solve("astar", trace=True).trace.nodes
    bucharest = [(node.g, node.fate) for node in nodes if node.h == 0]
    assert bucharest == [(450, Fate.NEW), (418, Fate.IMPROVED)]
    assert sum(node.fate is Fate.DUPLICATE for node in nodes) == 5
    events = romania.solve("idastar", trace=True).trace.events
    assert [event.bound for event in events if isinstance(event, IterationStart)] == [
        366,
        393,
        413,
        415,
        417,
        418,
    ]
    trace = romania.solve("nayfeth", trace=True).trace
    rounds = [
        {trace.problem.decode(state)["at"] for state in event.states}
        for event in trace.events
        if isinstance(event, Filling)
    ]
    assert rounds == [{"Giurgiu", "Eforie", "Neamt"}, {"Hirsova", "Iasi"}, {"Vaslui"}, {"Urziceni"}]


def test_auto_says_which_search_it_recorded(gallery):
    result = load(gallery / "romania.srch").solve(trace=True)
    assert result.trace.algorithm == result.solver == "ucs"
    assert result.trace.events[-1].node.g == 418
