"""The one table of solvers. Help, completion, variants, `compare` and the cluster all read it."""

from srch.errors import UsageError, did_you_mean
from srch.problem.problem import Kind
from srch.solvers.solver import Code, Proves, Solver

__all__ = ["AUTO", "SOLVERS", "Proves", "Solver", "general_solvers", "solver_named"]


def _search(method: str) -> dict[Kind, Code]:
    """A searcher's class, under `srch.search`."""
    return {Kind.PLANNING: Code("srch.search.entry:solve", f"srch.search.{method}")}


def _constraints(package: str, method: str | None = None) -> dict[Kind, Code]:
    """A package's `solve`, under `srch.constraints`, and the method that it is to use."""
    package = f"srch.constraints.{package}"
    return {Kind.CONSTRAINT: Code(f"{package}:solve", method and f"{package}.{method}")}


def _game(method: str) -> dict[Kind, Code]:
    return {Kind.GAME: Code("srch.games.entry:solve", f"srch.games.entry:{method}")}


_GRAPH = ("tree_search", "depth_limit", "ties")
_ORDERS = ("variable_order", "value_order", "threads")
_LOOKAHEAD = ("depth_limit", "heuristic")

_ROWS = (
    Solver(
        "bfs",
        "breadth-first search",
        Proves.FEWEST_STEPS,
        _search("searchers.breadth_first:BreadthFirst"),
        _GRAPH,
    ),
    Solver(
        "dfs",
        "depth-first search",
        Proves.EXISTENCE,
        _search("searchers.best_first:DepthFirst"),
        ("heuristic", *_GRAPH),
    ),
    Solver(
        "ids",
        "iterative deepening",
        Proves.FEWEST_STEPS,
        _search("searchers.deepening:IterativeDeepening"),
        (*_GRAPH, "threads"),
        splits=True,
    ),
    Solver(
        "ucs",
        "uniform-cost search",
        Proves.OPTIMUM,
        _search("searchers.best_first:UniformCost"),
        _GRAPH,
    ),
    Solver(
        "astar",
        "A* with reopening",
        Proves.OPTIMUM_IF_ADMISSIBLE,
        _search("searchers.best_first:AStar"),
        ("heuristic", "weight", *_GRAPH, "threads"),
    ),
    Solver(
        "idastar",
        "iterative-deepening A*",
        Proves.OPTIMUM_IF_ADMISSIBLE,
        _search("searchers.deepening:IdaStar"),
        ("heuristic", "weight", *_GRAPH, "threads"),
        splits=True,
    ),
    Solver(
        "greedy",
        "greedy best-first search",
        Proves.EXISTENCE,
        _search("searchers.best_first:Greedy"),
        ("heuristic", *_GRAPH),
    ),
    Solver(
        "lama",
        "lazy search by relaxed plans, landmarks and novelty, then ever cheaper plans",
        Proves.OPTIMUM,
        _search("searchers.lama:Lama"),
    ),
    Solver(
        "bfws",
        "best-first width search, which favours novel states",
        Proves.EXISTENCE,
        _search("searchers.width:BestFirstWidth"),
    ),
    Solver(
        "bidirectional",
        "search from the start and from the goals",
        Proves.OPTIMUM,
        _search("searchers.bidirectional:Bidirectional"),
        ("ties",),
    ),
    Solver(
        "nayfeth",
        "dead-end filling, then breadth-first search",
        Proves.FEWEST_STEPS,
        _search("searchers.filling:FillAndSearch"),
        ("ties",),
    ),
    Solver(
        "beam",
        "breadth-first search of only the best-looking states",
        Proves.NOTHING,
        _search("searchers.beam:Beam"),
        ("heuristic", "width", "ties"),
        misses="it drops the states outside its beam",
    ),
    Solver(
        "hill-climbing",
        "steepest descent on the estimate, with restarts",
        Proves.NOTHING,
        _search("searchers.hill_climbing:HillClimbing"),
        ("heuristic", "sideways", "restarts", "seed", "ties"),
    ),
    Solver(
        "reflex",
        "always the best-looking next step",
        Proves.NOTHING,
        _search("searchers.reflex:Reflex"),
        ("heuristic", "ties"),
        misses="it never goes back on a step",
    ),
    Solver(
        "backtrack",
        "chronological backtracking",
        Proves.OPTIMUM,
        _constraints("backtracking", "inference:Inference.NONE"),
        ("forward_checking", *_ORDERS),
        splits=True,
    ),
    Solver(
        "ac3",
        "backtracking that maintains arc consistency",
        Proves.OPTIMUM,
        _constraints("backtracking", "inference:Inference.ARC_CONSISTENCY"),
        _ORDERS,
        splits=True,
    ),
    Solver(
        "cpsat",
        "OR-Tools CP-SAT",
        Proves.OPTIMUM,
        _constraints("cpsat"),
        ("threads", "seed"),
        learns=True,
    ),
    Solver(
        "python-constraint",
        "python-constraint's backtracking with forward checking",
        Proves.OPTIMUM,
        _constraints("python_constraint"),
    ),
    Solver(
        "min-conflicts",
        "local search that repairs violated constraints",
        Proves.NOTHING,
        _constraints("local", "min_conflicts:MinConflicts"),
        ("seed",),
    ),
    Solver(
        "anneal",
        "simulated annealing",
        Proves.NOTHING,
        _constraints("local", "anneal:Annealing"),
        ("seed",),
    ),
    Solver(
        "genetic",
        "a genetic algorithm with local improvement",
        Proves.NOTHING,
        _constraints("local", "genetic:Genetic"),
        ("seed",),
    ),
    Solver(
        "mip",
        "branch and cut, by the SCIP in OR-Tools",
        Proves.OPTIMUM,
        _constraints("mip"),
        ("seed",),
        specialty="a linear model",
    ),
    Solver(
        "pyvrp",
        "PyVRP's iterated local search",
        Proves.NOTHING,
        _constraints("routing"),
        ("seed",),
        specialty="a routing model",
    ),
    Solver(
        "minimax",
        "minimax, or expectiminimax where there is chance",
        Proves.VALUE,
        _game("minimax"),
        _LOOKAHEAD,
    ),
    Solver("alphabeta", "minimax with alpha-beta pruning", Proves.VALUE, _game("alphabeta"), _LOOKAHEAD),
    Solver(
        "retrograde",
        "all states, scored backwards from the goals",
        Proves.VALUE,
        _game("retrograde"),
        _LOOKAHEAD,
    ),
    Solver(
        "mcts",
        "Monte Carlo tree search",
        Proves.NOTHING,
        _game("mcts"),
        (*_LOOKAHEAD, "playouts", "seed"),
        misses="it only samples play",
    ),
)

_SEARCHERS = {row.name: code.method for row in _ROWS if (code := row.code.get(Kind.PLANNING)) and code.method}

AUTO = Solver(
    "auto",
    "picks a solver to suit the model",
    Proves.OPTIMUM_IN_REACH,
    {Kind.PLANNING: Code("srch.search.auto:solve", choices=_SEARCHERS)}
    | _constraints("auto")
    | _game("auto"),
    tuple(dict.fromkeys(option for row in _ROWS if Kind.GAME not in row.code for option in row.options)),
)

SOLVERS = {row.name: row for row in (AUTO, *_ROWS)}


def general_solvers(kind: Kind) -> list[str]:
    """The names of those that take every problem of a kind."""
    return [name for name, solver in SOLVERS.items() if solver.takes(kind) and not solver.specialty]


def solver_named(name: str) -> Solver:
    if name not in SOLVERS:
        advice = did_you_mean(name, SOLVERS) or f"The solvers are: {', '.join(SOLVERS)}."
        raise UsageError(f"There is no solver `{name}`.", advice)
    return SOLVERS[name]
