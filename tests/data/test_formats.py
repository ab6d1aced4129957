"""Published formats, through the language's functions and the gallery's models."""

from decimal import Decimal
from itertools import pairwise, permutations, product
from pathlib import Path
from random import Random

import pytest

import srch

GALLERY = Path(__file__).resolve().parents[2] / "models"


def read(call, text):
    """The value of an expression over the text `t`."""
    model = srch.loads(f'param t = ""\nconst found = {call}\nvar x: 0..0\nshow found', params={"t": text})
    return model.problem.show([0])[0]


def solve(name, **params):
    return srch.load(GALLERY / f"{name}.srch", params=params).solve()


@pytest.fixture
def refusal(command, write):
    """What a gallery model says of a file that it must refuse."""

    def run(model, parameter, text, *options):
        file = write(text, "given.txt")
        ran = command("run", GALLERY / f"{model}.srch", f"-p{parameter}=@{file}", *options, "--json")
        assert ran.code == 2, ran
        return ran.json["error"]["message"].replace(str(file), "F")

    return run


# TSPLIB and CVRPLIB


def points(metric, *rows, head="TYPE: TSP", tail="EOF"):
    body = "\n".join(f"{node} {row}" for node, row in enumerate(rows, 1))
    return f"{head}\nDIMENSION: {len(rows)}\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n{body}\n{tail}\n"


def matrix(layout, n, weights, kind="TSP", tail=""):
    head = f"TYPE: {kind}\nDIMENSION: {n}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}"
    return f"{head}\nEDGE_WEIGHT_SECTION\n{weights}\n{tail}"


BOX = points("EUC_2D", "0 0", "40 0", "40 30", "0 30")
ROUTING = points(
    "EUC_2D",
    *("0 0", "3 4", "6 8"),
    head="TYPE : CVRP\nCAPACITY : 10",
    tail="DEMAND_SECTION\n1 0\n2 7\n3 4.5\nDEPOT_SECTION\n\t1\t\n\t-1\nEOF",
)


@pytest.mark.parametrize(
    ("metric", "p", "q", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),  # 2.5 rounds up, and not to the even number
        ("EUC_2D", "-1 -1", "1.0e+00 0", 2),
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("CEIL_2D", "0 0", "3 4", 5),
        ("ATT", "0 0", "30 10", 10),
        ("ATT", "0 0", "31 10", 11),  # 10.3 goes up
        ("MAN_2D", "0 0", "1.3 -1.3", 3),  # the sum is rounded, and not its parts
        ("MAN_3D", "0 0 0", "1 2 -3", 6),
        ("MAX_2D", "0 0", "1 -2.5", 3),
        ("MAX_3D", "0 0 0", "1 2 4.4", 4),
        ("GEO", "0 0", "0 1", 112),  # a degree is 111.32 km, and 1 is added before truncation
        ("GEO", "0 -0.50", "0 0.50", 186),  # 100 minutes
        ("GEO", "60 0", "60 2", 112),  # the latitude comes first
        ("GEO", "0 0", "0 58.40", 6531),
        ("GEO", "12.34 5.06", "12.34 5.06", 1),
    ],
)
def test_each_metric_rounds_as_tsplib_does(metric, p, q, distance):
    found = read("tsplib(t).distance", points(metric, p, q))
    assert found == {(1, 1): 0, (1, 2): distance, (2, 1): distance, (2, 2): 0}


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "99 12 13 14\n12 99 23 24\n13 23 99 34\n14 24 34 99"),
        ("UPPER_ROW", "12 13 14 23\n24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ],
)
def test_each_layout_gives_the_same_matrix(layout, weights):
    pairs = product(range(1, 5), repeat=2)
    expected = {(a, b): (10 * min(a, b) + max(a, b)) * (a != b) for a, b in pairs}
    assert read("tsplib(t).distance", matrix(layout, 4, weights)) == expected


@pytest.mark.parametrize("seed", range(24))
def test_tours_with_fixed_edges_agree_with_brute_force(seed):
    rng = Random(seed)
    n, directed = rng.randint(3, 5), seed % 2
    nodes = range(1, n + 1)
    km = {pair: rng.randint(1, 50) for pair in product(nodes, nodes)}
    if not directed:
        km = {(a, b): km[min(a, b), max(a, b)] for a, b in km}
    fixed = [tuple(rng.sample(nodes, 2)) for _ in range(rng.randint(0, 3))]
    section = "FIXED_EDGES_SECTION\n" + "".join(f"{a} {b}\n" for a, b in fixed) + "-1"
    text = matrix("FULL_MATRIX", n, " ".join(map(str, km.values())), "ATSP" if directed else "TSP", section)
    tours = [list(pairwise([1, *rest, 1])) for rest in permutations(nodes[1:])]
    costs = [
        sum(km[edge] for edge in tour)
        for tour in tours
        if all(edge in tour or (not directed and edge[::-1] in tour) for edge in fixed)
    ]
    result = solve("tsplib", file=text)
    assert (result.status, result.cost) == (("optimal", min(costs)) if costs else ("unsolvable", None))


@pytest.mark.parametrize(
    "text",
    [
        BOX.lower(),
        BOX.replace(": ", " "),
        BOX.replace("\n", " \t\r\n\r\n").replace("SECTION", "SECTION :"),
        BOX.replace("EOF\n", ""),
        BOX.replace("TSP", "TSP (A. Author)\nCOMMENT: not GEO\nCOMMENT: DIMENSION 9, no EOF"),
        BOX.replace("EUC_2D", "EUC_2D\nEDGE_WEIGHT_FORMAT: FUNCTION\nDISPLAY_DATA_TYPE: COORD_DISPLAY"),
        BOX.replace("1 0 0\n", "").replace("EOF", "1 0 0"),
        "A small box\n# of 4 towns\n" + BOX,
    ],
)
def test_a_tsplib_file_may_vary(text):
    assert read("tsplib(t)", text) == read("tsplib(t)", BOX)


def test_nodes_keep_their_numbers():
    assert solve("tsplib", file=BOX.replace("4 0 30", "0 0 30")).cost == 140


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (ROUTING, "Line 1 of `F` gives the TYPE `CVRP`"),
        (ROUTING.replace("TYPE : CVRP\n", ""), "Line 1 of `F` has `CAPACITY`"),
        (BOX.replace("TSP", "SOP"), "sequential ordering"),
        (BOX.replace("TSP", "HCP"), "Hamiltonian cycle"),
        (BOX.replace("EOF", "EDGE_DATA_SECTION\n1 2\n-1"), "Line 9 of `F` has `EDGE_DATA_SECTION`"),
        (BOX.replace("EOF", "FIXED_EDGES :\n1 2\n-1"), "Did you mean `FIXED_EDGES_SECTION`"),
        (BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 5\n-1"), "Line 10 of `F` names node 5"),
        (BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n3\n-1"), "Line 11 of `F` leaves a fixed edge"),
        (BOX.replace("EOF", "EDGE_WEIGHT_SECTION\n1"), "EUC_2D computes them"),
        (BOX.replace("EUC_2D", "XRAY1"), "Line 3 of `F` gives the EDGE_WEIGHT_TYPE `XRAY1`"),
        (BOX.replace("DIMENSION: 4", "DIMENSION: 3"), "of 4 nodes, but the DIMENSION is 3"),
        (BOX.replace("DIMENSION: 4\n", ""), "`F` has no DIMENSION"),
        (BOX.replace("3 40 30", "2 40 30"), "Line 7 of `F` repeats node 2 of line 6"),
        (BOX.replace("40 30", "40 30 5"), "Line 7 of `F` has `3 40 30 5`"),
        (BOX.replace("40 30", "40,5 30"), "`40,5` as a coordinate"),
        (BOX.replace("40 30", "1e999 30"), "too large"),
        (BOX.replace("EOF\n", "") * 2, "Line 9 of `F` repeats the TYPE"),
        (matrix("UPPER_ROW", 3, "0 1 2 0 3 0"), "6 distances, but UPPER_ROW with DIMENSION 3 has 3"),
        (matrix("UPPER_ROW", 10**9, "1"), "`F` is too large"),
    ],
)
def test_a_tour_that_cannot_be_honoured_is_refused(text, phrase, refusal):
    assert phrase in refusal("tsplib", "file", text)


def test_a_routing_problem():
    found = read("cvrplib(t)", ROUTING)
    assert (list(found["nodes"]), list(found["depots"]), found["vehicles"]) == ([1, 2, 3], [1], 2)
    assert (found["capacity"], found["demand"]) == (10, {1: 0, 2: 7, 3: Decimal("4.5")})
    assert [found["distance"][3, node] for node in (1, 2, 3)] == [10, 5, 0]
    assert read("cvrplib(t).vehicles", "VEHICLES: 1\n" + ROUTING) == 1


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (BOX, "which `tsplib` reads"),
        ("DISTANCE: 200\n" + ROUTING, "has `DISTANCE`"),
        (ROUTING.replace("EOF", "TIME_WINDOW_SECTION\n1 0 9"), "has `TIME_WINDOW_SECTION`"),
        (ROUTING.replace("2 7\n", ""), "DEMAND_SECTION of 2 nodes"),
        (ROUTING.replace("2 7\n", "4 7\n"), "names node 4"),
        (ROUTING.replace("2 7\n", "2 -7\n"), "cannot be negative"),
        (ROUTING.replace("\t1\t\n", ""), "no depot"),
    ],
)
def test_routing_that_cannot_be_honoured_is_refused(text, phrase):
    with pytest.raises(srch.ModelError, match=phrase):
        read("cvrplib(t)", text)


# Job shops

SHOP = "2 2\n0 3 1 2\n1 4 0 1\n"
TAILLARD = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound\n2 2 77 88 6 6\n"
TAILLARD += "Times\n3 2\n4 1\nMachines\n1 2\n2 1\n"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (SHOP, 0),
        (" +++++\n\n instance w1\n\n +++++\n 2x2 instance from a workshop (W1)\n" + SHOP + " +++++\nEOF", 0),
        ("2 x 2\n" + SHOP, 0),
        ("2 2  # jobs, machines\n# job 1\n0 3 1 2\n# job 2\n1 4 0 1 # last", 0),
        ("2;2;;\n0;3;1;2\n;;;\n1;4;0;1", 0),
        ("2,2,,\n0, 3, 1, 2\n1,4,0,1", 0),
        ("2\t2\n1\t3\t2\t2\n2\t4\t1\t1", 1),
        (TAILLARD, 1),
        (TAILLARD.replace("Machines\n1 2\n2 1", "Machines:\n0 1\n1 0"), 0),
        ("2 2\n3 2\n4 1\n1 2\n2 1", 1),
    ],
)
def test_a_job_shop_may_vary(text, first):
    assert read("job_shop(t)", text) == [[(first, 3), (first + 1, 2)], [(first + 1, 4), (first, 1)]]


@pytest.mark.parametrize("shop", ["instance\n" + SHOP, TAILLARD])
def test_a_shop_is_picked_from_a_collection(shop):
    text = shop + shop.replace("4", "9") + shop
    assert [solve("job_shop", shop=text, number=number).cost for number in (1, 2, 3)] == [6, 11, 6]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("jobs", "`F` has no line of numbers"),
        (SHOP + "0 5", "Line 1 of `F` counts 2 jobs, but the lines of numbers below it give 3"),
        (SHOP + "# one more\n0 5 1 1", "give 3"),
        (SHOP + "0 5 1 x", "Line 4 of `F` has `x` as a duration"),
        (SHOP.replace("1 4 0 1", ""), "give 1"),
        (SHOP.replace("0 1\n", "0\n"), "Line 3 of `F` has 3 numbers"),
        (SHOP.replace("3", "3.5"), "`3.5` as a duration"),
        (SHOP.replace("3", "3,5"), "Line 2 of `F`"),
        (SHOP.replace("3", "-3"), "`-3` as a duration"),
        (SHOP.replace("1 4", "4 1"), "Line 3 of `F` names machine 4"),
        ("1 2 1\n1 1 1 5", "flexible job shop"),
        (TAILLARD.replace("Times", "processing times :"), "flow shops and open shops"),
        (TAILLARD.replace("4 1\n", ""), "1 have times and 2 have machines"),
        (TAILLARD.replace("4 1\n", "4\n"), "Line 5 of `F` has 1 number"),
        (TAILLARD.partition("Machines\n")[0], "2 have times and 0 have machines"),
    ],
)
def test_a_faulty_job_shop_is_refused(text, phrase, refusal):
    assert phrase in refusal("job_shop", "shop", text)


# DIMACS

PATH = "p edge 4 2\ne 1 2\ne 2 3\n"


@pytest.mark.parametrize(
    "text",
    [
        PATH,
        "A path\nc e 1 3\nc-----\n" + PATH.replace("edge", "col").upper(),
        "p edge 4 4\ne 1 2\ne 2 3",
        "p edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "p edge 4 3\ne 01 2 1\ne 2 2\ne 2 3  # last\nv 1 5 5",
        "e 1 2\ne 3 2\nn 4",
    ],
)
def test_a_graph_may_vary(text):
    graph = read("dimacs(t)", text)
    assert (list(graph["nodes"]), list(graph["edges"])) == (list("1234"), [("1", "2"), ("2", "3")])
    assert ["".join(others) for others in graph["neighbours"].values()] == ["2", "13", "2", ""]
    assert solve("map_colouring", graph=text).cost == 2


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("c nothing", "`F` has no nodes"),
        (PATH.replace("4 2", "4 3"), "Line 1 of `F` promises 3 edges, but the file lists 2"),
        (PATH.replace("2 3", "2 5"), "Line 3 of `F` names the node `5`"),
        (PATH.replace("2 3", "2 3 7"), "with a weight"),
        (PATH + "n 1 3", "with a weight"),
        (PATH + "f 1 2", "allowed colours"),
        (PATH + PATH, "Line 4 of `F` is a second `p` line"),
        (PATH.replace("edge", "cnf"), "`p cnf 4 2`"),
        (PATH.replace("4", "9" * 12), "too large"),
        ("e A B\nB C", "Line 2 of `F` has `B C`, which is no DIMACS line"),
        ("e A B\nCA OR", "Line 2 of `F` has `CA OR`"),
        ("e New York Vermont", "no space inside a name"),
    ],
)
def test_a_faulty_graph_is_refused(text, phrase, refusal):
    assert phrase in refusal("map_colouring", "graph", text)


# Sudokus


def lay_out(style, rows, box):
    """A puzzle, given as rows of digits and dots, as one of the ways in which people write it."""
    size, line = box * box, "".join(rows)

    def drawn(rule, bar, show=" ".join):
        bands = [rows[at : at + box] for at in range(0, size, box)]
        boxed = [
            "".join(
                bar + bar.join(show(row[c : c + box]) for c in range(0, size, box)) + bar + "\n"
                for row in band
            )
            for band in bands
        ]
        return f"{rule}\n" + f"{rule}\n".join(boxed) + rule

    return {
        "line": line,
        "zeros": line.replace(".", "0"),
        "hyphens": line.replace(".", "-"),
        "rated": f"00015097c6c3 {line}  7.2",
        "solution": f"17,{line.replace('.', '0')},{line.replace('.', '1')},2027-03-01",
        "solution first": f'"{line.replace(".", "1")}";"{line}"',
        "spaced": " ".join(rows),
        "titled": "Grid 01\n" + "\n".join(rows).replace(".", "0"),
        "numbered": "12.\n" + "\n".join(rows).replace(".", "x"),
        "banner": "=== 12 ===\n" + "\n".join(" ".join(row) for row in rows).replace(".", "_"),
        "commented": "# No. 5, from 1.2.2027\n" + "\n\n".join(rows),
        "hyphen rows": "\n".join(rows).replace(".", "-"),
        "drawn": drawn("+-------+-------+", " | "),
        "dotted corners": drawn(".-------.-------.", "|"),
        "boxes": drawn(
            "╟───┼───╢", "║", lambda cells: "│".join(f" {cell} " for cell in cells.replace(".", " "))
        ),
        "sheet": "\n".join(",".join(row) for row in rows).replace(".", ""),
        "tabs": "\n".join("\t".join(row) for row in rows).replace(".", ""),
        "lists": "puzzle = [" + ",\n".join(f"[{', '.join(row)}]" for row in rows).replace(".", "0") + "]",
    }[style]


STYLES = ["line", "zeros", "hyphens", "rated", "solution", "solution first", "spaced", "titled", "numbered"]
STYLES += ["banner", "commented", "hyphen rows", "drawn", "dotted corners", "boxes", "sheet", "tabs", "lists"]


@pytest.mark.parametrize("box", [2, 3])
@pytest.mark.parametrize("style", STYLES)
def test_each_puzzle_of_a_collection_reads_back(style, box):
    rng, size = Random(f"{style}{box}"), box * box
    puzzles = [[rng.choice([0, rng.randint(1, size)]) for _ in range(size * size)] for _ in range(4)]
    puzzles[1][:size] = puzzles[2][-size:] = [0] * size  # an empty row looks much like a drawn line
    texts = ["".join(map(str, puzzle)).replace("0", ".") for puzzle in puzzles]
    grids = [[text[at : at + size] for at in range(0, size * size, size)] for text in texts]
    text = "quizzes,solutions\n" + "\n".join(lay_out(style, rows, box) for rows in grids)
    assert read(f"[values(sudoku(t, n, {box})) for n in 1..4]", text) == puzzles
    with pytest.raises(srch.ModelError, match="holds 4 puzzles"):
        read(f"sudoku(t, 5, {box})", text)


@pytest.mark.parametrize(
    ("marks", "empty", "gap"),
    [
        ([str(digit) for digit in range(1, 17)], "0", " "),
        ([str(digit) for digit in range(1, 17)], "", ","),
        ([f"{digit:02}" for digit in range(1, 17)], "..", " "),
        ("123456789ABCDEFG", ".", ""),
        ("123456789abcdefg", "0", " "),
        ("123456789ABCDEF0", ".", ""),
        ("ABCDEFGHIJKLMNOP", ".", ""),
    ],
)
@pytest.mark.parametrize("joint", ["\n", None])
def test_sixteen_by_sixteen(marks, empty, gap, joint):
    rng = Random(1)
    puzzle = [rng.choice([0, rng.randint(1, 16)]) for _ in range(256)]
    cells = [marks[digit - 1] if digit else empty for digit in puzzle]
    text = "Puzzle 1\n" + (joint or gap).join(gap.join(cells[at : at + 16]) for at in range(0, 256, 16))
    assert read("values(sudoku(t, box = 4))", text) == puzzle


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("nothing here", "holds no sudoku of 4 by 4"),
        ("100000320000040,3124421324311342", "Line 1 of `F` has a puzzle of 15 cells"),
        ("O100000320000040,3124421324311342", "Line 1 of `F` has `O` in a cell"),
        ("1...\n..2.\n.3.\n...4", "Line 3 of `F` has 3 cells"),
        ("1...\n..2..\n.3.\n...4", "Line 2 of `F` has 5 cells"),
        ("1...\n..2.\n.7..\n...4", "Line 3 of `F` has `7` in a cell"),
        ("A\n1...\n..2.\n...4\nGrid 2\n1...\n....", "Line 5 of `F` has `Grid 2` where row 4"),
        ("1...\n..2.\n...4\n\n1...\n..2.\n.3..\n...4", "only 3 of its 4 rows"),
        ("1... 1243\n..2. 3421\n.3.. 4312\n...4 2134", "has 8 cells"),
        ("1,,,,\n,,2,,", "Line 1 of `F` has 5 cells"),
        ("." * 81, "set `box`"),
    ],
)
def test_a_faulty_sudoku_is_refused(text, phrase, refusal):
    assert phrase in refusal("sudoku", "puzzle", text, "-pbox=2")


# Drawn boards

MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"
LEVEL = "#####\n#@$.#\n#####\n"


@pytest.mark.parametrize(
    ("model", "parameter", "text", "phrase"),
    [
        ("movingai", "map", "...\n" * 9, "Line 1 of `F` has `...` in the header"),
        ("movingai", "map", MAP.replace("octile", "hex"), "`type hex`"),
        ("movingai", "map", MAP + "...", "Line 2 of `F` gives the height 2, but the map has 3 rows"),
        ("movingai", "map", MAP.replace(".T.", ".T"), "Line 5 of `F` has 2 squares"),
        ("movingai", "map", MAP.replace("T", "g"), "`g` as square 2"),
        ("maze", "maze", "S█.\n..T", "Line 1 of `F` has `█` as square 2"),
        ("maze", "maze", "S\t.\n..T", "as square 2"),
        ("maze", "maze", "S...\n.#.\n...T", "Line 2 of `F` has 3 squares, but line 1 has 4"),
        ("maze", "maze", "S..\n\n..T", "Line 2 of `F` has 0 squares"),
        ("pacman_dots", "maze", "P%.", "`%`"),
        ("pacman_pellets", "maze", "P.O", "`O`"),
        ("pacman_reach", "maze", "P|X", "`|`"),
        ("sokoban", "level", "; none", "holds no Sokoban level"),
        ("sokoban", "level", "#####\n#@$.#\n# B #\n#####", "Line 3 of `F` has `B`"),
        ("sokoban", "level", "#####\n#@$.#\n#\t#\n#####", "Line 3 of `F` has"),
        ("sokoban", "level", "#####\n#@$.#\n\n#   #\n#####", "Line 2 of `F` has a gap"),
        ("sokoban", "level", "######\n#@$.$#\n######", "boxes number 2, but whose targets number 1"),
        ("sokoban", "level", LEVEL * 2, "with 2 players"),
        ("rush_hour", "board", "oooo\nAAo\noo", "Each row must have 3 squares"),
        ("rush_hour", "board", "000\nAAo\n0oo", "squares in a line"),
        ("rush_hour", "board", "BoB\nAAo\nooo", "squares in a line"),
        ("rush_hour", "board", "Boo\nAAo\nooo", "squares in a line"),
        ("rush_hour", "board", "Aoo\nAoo\nooo", "must lie along a row"),
    ],
)
def test_a_faulty_drawing_is_refused(model, parameter, text, phrase, refusal):
    assert phrase in refusal(model, parameter, text)


def test_spaces_after_a_maze_open_no_way_round():
    assert solve("maze", maze="S.. \n### \nT.. ").status == "unsolvable"
    assert solve("maze", maze="S .  \n###\nT.. ").status == "unsolvable"
    assert solve("maze", maze="S . \n### \nT...", diagonal=False).cost == 80
    assert solve("maze", maze="S # \n### \nT # ").status == "unsolvable"
    with pytest.raises(srch.ModelError, match="may or may not be squares"):
        solve("maze", maze="S . \n### \nT . ")
    assert read("sokoban(t)", LEVEL.replace("\n", " \t\n")) == read("sokoban(t)", LEVEL)


def test_a_drawing_may_be_a_list_of_rows():
    assert solve("maze", maze=[" S", " #", " T"]).cost == 40
    assert solve("sokoban", level=[list(row) for row in LEVEL.split()]).cost == 1


def test_banners_and_titles_do_not_count_as_levels(refusal):
    longer = "  ######\n--#@$_.#\n  ######\n"
    text = f"########\n# My set #\n########\n\n#1\n{LEVEL}Title: #2 *\n#-----\n\n{longer}"
    assert [solve("sokoban", level=text, number=number).cost for number in (1, 2)] == [1, 2]
    assert "holds 2 levels, so it has no number 3" in refusal("sokoban", "level", text, "-pnumber=3")
    assert "no number 0" in refusal("sokoban", "level", text, "-pnumber=0")


def test_a_model_may_use_the_functions_names_for_its_own():
    text = "param sudoku = 2\ndef tsplib(board) = board + sudoku\nvar x: 0..tsplib(1)\nmaximize x"
    assert srch.loads(text).solve().cost == 3


def test_messages_spell_out_control_characters():
    with pytest.raises(srch.ModelError, match=r"`e A\\x1b\[2J`"):
        read("dimacs(t)", "e A\x1b[2J")


@pytest.mark.parametrize(
    ("model", "setting"),
    [("tsplib", "file=data/a280.tsp"), ("job_shop", "shop=ft06"), ("maze", "maze=my.txt")],
)
def test_a_file_name_without_its_at_sign_gets_advice(model, setting, command):
    ran = command("run", GALLERY / f"{model}.srch", "-p", setting)
    assert ran.code == 2 and "put `@` before" in ran.err


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("tsplib(t)", BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 3\n-1")),
        ("tsplib(t)", matrix("UPPER_ROW", 3, "1 2\n3")),
        ("cvrplib(t)", ROUTING),
        ("job_shop(t)", SHOP),
        ("job_shop(t, 2)", TAILLARD * 2),
        ("dimacs(t)", PATH),
        ("sudoku(t, box = 2)", lay_out("drawn", ["1...", "..2.", ".3..", "...4"], 2)),
        ("movingai(t)", MAP),
        ("sokoban(t, 2)", f"{LEVEL}\n{LEVEL}"),
        ('board(t, "#@$. ")', LEVEL),
    ],
)
def test_a_damaged_file_is_read_or_refused_with_its_name_and_advice(call, text):
    rng = Random(call)
    scraps = ["", "\n", " ", "\t", "0", "-1", "9" * 30, "1e400", "x", "²", "٣", ":", ",", "#", "EOF", "\x0c"]
    refused = 0
    for _ in range(60):
        at = rng.randrange(len(text))
        try:
            read(call, text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 5, 999]) :])
        except srch.ModelError as error:
            assert "the text" in error.cause.lower() and error.advice
            refused += 1
    assert refused
