"""Published sudokus, colourings, job shops and tours; one of each also against CP-SAT written by hand."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, python, srch

PEER, TARGET = "`by_hand_cpsat.py`", "time ratio ≤ 1.2"

# The set, its files' ending, the model, its parameter, the peer's model, and the instance that the peer gets.
OPTIMISATIONS = [
    ("dimacs", ".col", "map_colouring", "graph", "colouring", "queen6_6"),
    ("jobshop", "", "job_shop", "shop", "job_shop", "ft10"),
    ("tsplib", ".tsp", "tsplib", "file", "salesman", "berlin52"),
]


def solve(model: str, *parameters: str, answer: str) -> Command:
    settings = [word for parameter in parameters for word in ("-p", parameter)]
    return srch("run", f"models/{model}.srch", *settings, "--seed", "{seed}", "--json", answer=answer)


def rows(bench: Bench) -> Iterator[str]:
    puzzles = bench.folder("sudoku") / "top95-first20.txt"
    numbers = range(1, len(puzzles.read_text().split()) + 1)
    each = [solve("sudoku", f"puzzle=@{puzzles}", f"number={n}", answer='"solved"') for n in numbers]
    yield bench.once().compare(f"{len(each)} hard sudokus", each)
    peer = python("by_hand_cpsat.py", "sudoku", puzzles, "{seed}", "1", answer="OPTIMAL")
    yield bench.compare("The first sudoku", each[0], PEER, peer, TARGET)

    for name, ending, model, parameter, kind, compared in OPTIMISATIONS:
        for instance, optimum in bench.optima(name):
            file, title = bench.folder(name) / (instance + ending), f"`{model}`, {instance}"
            ours = solve(model, f"{parameter}=@{file}", answer=f'"optimal".*"cost": {optimum},')
            if instance == compared:
                peer = python("by_hand_cpsat.py", kind, file, "{seed}", answer=f"OPTIMAL {optimum}$")
                yield bench.compare(title, ours, PEER, peer, TARGET)
            else:
                yield bench.compare(title, ours)
