"""LAMA, width search and their parts against brute force. SRCH_SEEDS lengthens the run."""

import os
from itertools import combinations, pairwise
from random import Random

import pytest

import srch
from search.support import HANOI, problem_of, solve
from search.test_relaxation import MODELS, TWELVE_BLOCKS, strips_text, true_costs
from srch.analysis.strips import vacuous
from srch.analysis.strips.landmarks import landmarks
from srch.errors import UsageError
from srch.problem.evaluator import Evaluator
from srch.problem.outcome import Options, Status
from srch.problem.problem import RawPlan
from srch.search.elimination import Elimination
from srch.search.heuristics.relaxation.facts import Facts
from srch.search.heuristics.relaxation.novelty import NEW_FACT, NEW_PAIR, NOTHING_NEW, Novelty
from srch.search.records.alternation import Alternation
from srch.search.records.nodes import Nodes
from srch.search.running import start
from srch.search.searchers.lama import Lama
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget
from srch.system.paths import forcing

SEEDS = int(os.environ.get("SRCH_SEEDS", "40"))


def shortened(problem, plan, cost):
    return Elimination(SolverRun(problem, Options(), Budget()).compiled, len(plan.steps)).shortened(
        plan, cost
    )


@pytest.mark.parametrize("seed", range(SEEDS))
def test_lama_improves_to_the_optimum_and_the_others_find_a_plan(seed, force):
    force(*Random(seed).sample(["large", "forgetful", "stepwise", "impatient"], seed % 4))
    problem, seen = problem_of(strips_text(seed)), {}
    _, cost = true_costs(problem)
    outcome = solve(problem, "lama", speed="python", watch=lambda so_far: seen.setdefault(so_far.cost))
    assert (outcome.status, outcome.cost) == (Status.UNSOLVABLE if cost is None else Status.OPTIMAL, cost)
    assert all(earlier > later for earlier, later in pairwise(each for each in seen if each is not None))
    for algorithm, heuristic in ("bfws", None), ("greedy", "landmarks"), ("astar", "landmarks"):
        outcome = solve(problem, algorithm, heuristic=heuristic, speed="python")
        assert outcome.status is (Status.UNSOLVABLE if cost is None else Status.SOLVED)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_lama_improves_to_the_optimum_when_another_search_finds_a_plan_first(seed, force):
    force("python", *["impatient"][: seed % 2])
    problem = problem_of(strips_text(seed))
    run, other = SolverRun(problem, Options(), Budget(60)), solve(problem, "dfs")
    search = start(run, Lama, run.derive("ff"))
    if other.answers and not search.advance(seed % 4 * search.work_per_expansion):
        run.offer(other.answers[0], other.cost)
        search.advance()
        assert (run.outcome.status, run.outcome.cost) == (Status.OPTIMAL, true_costs(problem)[1])


@pytest.mark.parametrize("algorithm", ["lama", "bfws"])
def test_the_speeds_agree(algorithm):
    problem = problem_of((MODELS / "blocks.srch").read_text(), start=["ABC", "DE"], target=["DAEBC"])
    assert solve(problem, algorithm, speed="native") == solve(problem, algorithm, speed="python")


def test_machine_code_prepares_a_large_task_as_python_does(force):
    def prepared():
        run = SolverRun(problem_of(strips_text(3)), Options(), Budget())
        task, start = run.derivation.task, run.problem.first
        rules = [
            (action, list(needs), list(adds))
            for action, needs, adds in zip(
                task.rules.action, task.rules.needs.rows(), task.rules.adds.rows(), strict=True
            )
        ]
        return run.compiled.successors(start), rules, landmarks(task, task.starts(start), run.budget)

    force("large")
    with forcing("python"):
        expected = prepared()
    force("native")
    assert all(expected) and prepared() == expected


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_plan_avoids_a_landmark(seed):
    problem = problem_of(strips_text(seed))
    task, evaluator = SolverRun(problem, Options(), Budget()).derivation.task, Evaluator(problem)
    meaning = {fact: (var.index, value) for var, own in task.values.items() for value, fact in own.items()}

    def holds(fact, state):
        return state[meaning[fact][0]] == meaning[fact][1]

    for landmark in landmarks(task, task.starts(problem.first), Budget()):
        if landmark.fact not in meaning or holds(landmark.fact, problem.first):
            continue
        pending, seen = [problem.first], {problem.first}
        for state in pending:
            assert not evaluator.is_goal(state)
            for _, after, cost in evaluator.successors(state):
                if holds(landmark.fact, after):
                    assert cost >= landmark.cost
                    assert all(holds(fact, state) for fact in landmark.before if fact in meaning)
                elif after not in seen:
                    seen.add(after)
                    pending.append(after)


def test_a_landmark_counts_until_it_is_passed_and_again_if_it_is_lost():
    problem = problem_of("""
        state key, open, inside: bool = false
        operator take effect key := true
        operator drop effect key := false
        operator unlock pre key effect open := true
        operator enter pre open effect inside := true
        goal inside
    """)
    run = SolverRun(problem, Options(), Budget())
    heuristic, nodes = run.derive("landmarks"), Nodes(run.compiled)
    heuristic.attach(nodes)
    nodes.grow(8)
    heuristic.grow()
    path = [(0, 0, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 1, 1)]
    numbers = [nodes.append(run.compiled.pack(state), 0, at - 1, 0) for at, state in enumerate(path)]
    assert list(map(heuristic.evaluate, numbers)) == [3, 2, 3, 2, 1, 1, 0]


def test_each_disjunction_of_the_goal_is_a_landmark():
    problem = problem_of("""
        state f[0..4]: bool = false
        operator set(i: 0..4) effect f[i] := true
        goal (f[0] or f[1]) and (f[2] or (f[3] and (f[0] or f[4])))
    """)
    run = SolverRun(problem, Options(), Budget())
    heuristic = run.derive("landmarks")
    states = (0, 0, 0, 0, 0), (0, 1, 0, 1, 0), (0, 0, 0, 1, 1), (1, 0, 0, 1, 0)
    assert [heuristic.estimate(run.compiled.pack(state), 0) for state in states] == [2, 1, 1, 0]


@pytest.mark.parametrize("seed", range(4))
def test_novelty_is_that_of_its_definition(seed):
    rng = Random(seed)
    run = SolverRun(problem_of("state x[1..33]: 0..2 = 0 goal true"), Options(), Budget())
    run.derivation.task = vacuous(run.problem, lambda: None)
    facts = Facts(run.derivation.task, run.compiled.layout)
    novelty, seen, visited, answers = Novelty(facts, Budget()), set(), [], set()
    for _ in range(250):
        parent, parent_kind = rng.choice(visited[-9:] or [((0,) * 33, None)])
        changes = {rng.choice([0, 1, 2, 31, 32]): rng.randrange(3) for _ in range(2)}
        state, kind = tuple(changes.get(at, old) for at, old in enumerate(parent)), rng.choice([0, 0, 0, 7])
        facts.look_at(run.compiled.pack(parent), 0)
        facts.compare(run.compiled.pack(parent), 0, run.compiled.pack(state), 0)
        facts.toggle_changes()
        found = novelty.of_changes(kind) if kind == parent_kind else novelty.of_state(kind)
        singles, pairs = ({(kind, *each) for each in combinations(enumerate(state), n)} for n in (1, 2))
        assert found == (NEW_FACT if singles - seen else NEW_PAIR if pairs - seen else NOTHING_NEW)
        seen |= singles | pairs
        visited.append((state, kind))
        answers.add(found)
    assert len(answers) == 3


@pytest.mark.parametrize("seed", range(4))
def test_queues_take_turns_and_keep_their_order(seed):
    rng, nodes = Random(seed), Nodes(SolverRun(problem_of(HANOI), Options(), Budget()).compiled)
    frontier = Alternation(nodes, 3, None)
    nodes.grow(400)
    frontier.grow(400)
    queues, turns = [[], [], []], [0, 0, 0]
    for node in range(400):
        for queue in rng.sample(range(3), rng.randint(1, 3)):
            queues[queue].append((rng.randrange(9), node))
            frontier.push(queue, *queues[queue][-1])
        if rng.random() < 0.05:
            frontier.boost(1, 5)
            turns[1] -= 5
        while rng.random() < 0.45 and not frontier.is_empty():
            due = min((queue for queue in range(3) if queues[queue]), key=turns.__getitem__)
            turns[due] += 1
            taken = frontier.pop()
            assert taken == min(queues[due])[1]
            queues = [[entry for entry in queue if entry[1] != taken] for queue in queues]
        assert frontier.is_empty() == (not any(queues))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_shortened_plan_is_a_plan_and_costs_no_more(seed):
    rng, problem = Random(seed), problem_of(strips_text(seed))
    evaluator, state, steps, plans = Evaluator(problem), problem.first, [], []
    while len(steps) < 40 and (successors := list(evaluator.successors(state))):
        step, state, _ = rng.choice(successors)
        steps.append(step)
        plans += [RawPlan(problem.first, steps[:])] if evaluator.is_goal(state) else []
    for plan in plans[-1:]:
        _, cost = evaluator.replay(plan)
        shorter = shortened(problem, plan, cost)
        assert evaluator.replay(shorter)[1] <= cost and len(shorter.steps) < max(len(plan.steps), 20)


def test_a_step_goes_together_with_the_one_that_undoes_it():
    problem = problem_of("""
        state lit, done: bool = false
        operator on pre not lit effect lit := true
        operator off pre lit effect lit := false
        operator finish effect done := true cost 1 if lit else 2
        goal done and not lit
    """)
    assert shortened(problem, RawPlan(problem.first, [0, 1, 0, 2, 1]), 5).steps == [2]


def test_a_step_stays_if_it_makes_a_later_one_cheaper():
    problem = problem_of("""
        state lit, done: bool = false
        operator on effect lit := true
        operator finish effect done := true cost 1 if lit else 5
        goal done
    """)
    assert shortened(problem, RawPlan(problem.first, [0, 1]), 2).steps == [0, 1]


@pytest.mark.parametrize("solver", ["lama", "auto"])
def test_first_stops_at_the_first_plan(solver):
    result = srch.load(MODELS / "blocks.srch", TWELVE_BLOCKS).solve(solver, first=True)
    assert (result.status, result.stopped, result.guarantee.optimal) == ("solved", "first", "no")


def test_first_stops_a_constraint_solver_too_and_leaves_a_proof_alone():
    model = srch.loads("var x[1..6]: 0..9 constraint alldifferent(x) maximize sum(x)")
    assert model.solve("backtrack:first").status == "solved"
    result = srch.loads(HANOI).solve("ucs", first=True)
    assert (result.status, result.stopped, result.guarantee.optimal) == ("optimal", None, "yes")
    with pytest.raises(UsageError, match="cannot be counted"):
        model.solve(first=True, find="count")


def test_a_heuristic_may_be_called_first():
    assert srch.loads(HANOI + "heuristic first = 0").solve("astar:first").stopped is None
