"""What a student can tell from the replay of a search, in headless Chromium."""

import random

import srch
from views.page.reading import (
    OPEN,
    caption,
    count,
    each,
    framed,
    is_within,
    key,
    least_text,
    press,
    route,
    squares,
    texts,
    wind,
)


def test_a_maze_shows_walls_ends_route_and_waves(view):
    page = view("maze", "-s", "bfs", "-p", 'maze="S#T\\n..."')
    press(page, "End")
    assert (count(page, ".square.wall"), texts(page, ".axes text")) == (1, list("01012"))
    assert route(page) == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    press(page, "2", "ArrowRight", "ArrowRight")
    assert [squares(page, role) for role in ("reached", "current", "next")] == [["0"], ["1"], ["2"]]
    assert (framed(page, "start"), framed(page, "goal")) == ([(0, 0)], [(0, 2)])
    page = view("maze", "-s", "nayfeth", "-p", 'maze="S.T\\n#.#\\n#.#"')
    press(page, "2", "End")
    assert count(page, ".square.filled") == 2


def test_the_gallery_maze_shows_what_a_heuristic_saves(gallery):
    model = srch.load(gallery / "maze.srch")
    assert 2 * model.solve("astar").stats["expanded"] < model.solve("bfs").stats["expanded"]


def test_a_star_says_which_node_is_next_and_why(view):
    page = view("romania", "-s", "astar")
    press(page, "2", "ArrowRight", "ArrowRight")
    assert texts(page, ".panel tbody th") == ["Rimnicu Vilcea", "Fagaras", "Timisoara", "Zerind", "Oradea"]
    assert texts(page, ".panel tr.next td") == ["413", "220", "193"]
    assert texts(page, ".panel p")[:2] == [
        "Next is Rimnicu Vilcea, as f = 413 is the least.",
        "The least f = g + h goes first. Ties go to the lower h, then the oldest.",
    ]
    assert texts(page, ".node.next > text") == ["Rimnicu Vilcea", "f 413 = 220 + 193"]
    assert texts(page, ".node:has(.tag) > text:not(.small)") == ["Arad", "Bucharest"]
    assert least_text(page) >= 11.5  # that of the tags; the figures are larger
    assert page.locator(f"{OPEN} .viewport").evaluate("it => it.scrollWidth <= it.clientWidth")
    press(page, "End")
    assert sorted(map(int, texts(page, ".edge.route"))) == [80, 97, 101, 140]


def test_ties_are_explained(view):
    field = "-p", 'maze="S..\\n..T"', "-p", "diagonal=false", "-s", "astar"
    page = view("maze", *field, "--heuristic", "manhattan")
    press(page, "2", "ArrowRight")
    assert texts(page, ".why") == [
        "Next is (0, 1). It ties with (1, 0) on f = 30 and on h, and is the oldest."
    ]
    press(page, "ArrowRight")
    assert texts(page, ".writing.current text") == ["10", "20", "30"]
    page = view("maze", *field, "--heuristic", "manhattan", "--ties", "last")
    press(page, "2", "ArrowRight")
    assert texts(page, ".why") == ["Next is (1, 0). It ties with (0, 1) on f = 30, and is the newest."]


def test_two_sides_meet(view):
    page = view("romania", "-s", "bidirectional")
    press(page, "2", "End")
    assert caption(page) == "the two sides meet at Pitesti cost 418 = 317 from the start + 101 to the goal"
    assert "Urziceni85 to the goal" in texts(page, ".node.backward")
    assert "frontier from the goal" in key(page)


def test_an_iteration_has_one_live_node_in_view(view):
    for model, solver in ("missionaries", "ids"), ("romania", "idastar"):
        page = view(model, "-s", solver)
        page.set_viewport_size({"width": 800, "height": 600})
        press(page, "2")
        frames = page.evaluate("""() => {
            const film = document.querySelector("main > :not([hidden])");
            const box = (it) => it.getBoundingClientRect().toJSON();
            return [...film.querySelectorAll(".steps li")].slice(-50).map((step) => {
                step.click();
                const live = [...film.querySelectorAll(".node.current")];
                return [step.textContent, box(film.querySelector(".viewport")), live.map(box)];
            });
        }""")
        assert "goal" in frames[-1][0]
        for words, window, live in frames:
            assert len(live) == (not words.startswith("start"))
            assert all(is_within(node, window) for node in live)


def test_a_tree_grows_and_a_table_marks_changes(view):
    page = view("missionaries", "-s", "bfs")
    press(page, "ArrowRight")
    assert "boatRight" in texts(page, ".changed") and count(page, ".changed") < 4
    press(page, "2")
    assert count(page, ".node:visible") == 1
    press(page, "ArrowRight")
    assert count(page, ".node:visible") == 4
    press(view("missionaries", "-s", "nayfeth"), "2", "End", "Home")  # filling comes before any node
    assert count(page, ".node:visible") == 0


def test_each_value_that_leaves_a_sudoku_square_has_its_reason(view):
    page = view("sudoku", "-s", "ac3")
    assert (len(squares(page, "given")), count(page, ".box")) == (30, 9)
    press(page, "2")
    wind(page, 5)
    assert caption(page) == "row (r = 1) strikes 6 from 5 variables, since digit[1, 0] = 6"
    assert (texts(page, ".struck"), count(page, ".strike"), framed(page, "cause")) == (["6"] * 5, 5, [(1, 0)])
    press(page, "End")
    assert "".join(texts(page, ".writing")[:9]) == "534678912"
    page.locator(f"{OPEN} .writing").nth(2).click()
    assert page.get_by_label("Reasons for").input_value() == "2"
    assert sorted("".join(texts(page, ".panel s")).replace(", ", "")) == list("12356789")
    assert "7row (r = 0), since digit[0, 4] = 7" in texts(page, ".panel li")


def test_each_refused_queen_has_her_attacker(view):
    page = view("queens", "-s", "backtrack", "-p", "n=4")
    assert count(page, ".piece") == 4
    press(page, "2")
    wind(page, 4)
    assert caption(page) == "4 column[2] = 2 it breaks the constraint falling, since column[1] = 1"
    assert (squares(page, "failed"), squares(page, "tried")) == (["2"], ["1"])
    assert (framed(page, "cause"), count(page, ".shape.clash")) == ([(0, 0)], 1)
    wind(page, 10)
    assert "backtrack" in caption(page) and framed(page, "back") == [(2, 0)]
    assert each(page, ".panel li", "it => it.textContent.match(/constraint (\\w+)/)[1]") == [
        "columns", "rising", "columns", "falling",
    ]  # fmt: skip
    page = view("queens", "-s", "backtrack:forward-checking", "-p", "n=6")
    press(page, "2")
    wind(page, 2)
    assert (squares(page, "current"), len(squares(page, "pruned"))) == (["1"], 10)
    wind(page, 5)
    assert caption(page) == "5 column[4] = 2 it leaves column[6] no value"
    assert (squares(page, "failed"), squares(page, "assigned")) == (["2", "4"], ["1", "3", "5", "4"])


def test_a_large_search_is_sampled_onto_a_canvas_in_both_themes(view, write):
    dice = random.Random(1)
    rows = ["".join(dice.choices(".#", (9, 1), k=55)) for _ in range(46)]
    maze = write("\n".join(["S" + "." * 54, *(f"{row[:-1]}." for row in rows), "." * 54 + "T"]), "maze.txt")
    page = view("maze", "-s", "bfs", "-p", f"maze=@{maze}")
    assert page.locator("header code").text_content() == "maze = a text of 48 lines"
    press(page, "2")
    canvas = page.locator(f"{OPEN} canvas")
    colours = [canvas.evaluate(read := "each => each.toDataURL()")]
    press(page, "End")
    colours.append(canvas.evaluate(read))
    page.get_by_role("button", name="Dark theme").click()
    colours.append(canvas.evaluate(read))
    assert len(set(colours)) == 3
    assert "Sampled" in texts(page, ".note")[0]
