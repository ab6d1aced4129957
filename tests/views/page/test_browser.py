"""What the page draws, and how it answers the keyboard, in headless Chromium."""

import json
import random
from itertools import pairwise

import pytest

import srch

OPEN = "main > :not([hidden])"
AWKWARD = ["</script><script>alert(1)</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "{x} & 'y'"]


def texts(page, selector):
    return page.locator(f"{OPEN} {selector}").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def pieces(page):
    """Each piece's text, and where its top left corner is."""
    found = page.locator(f"{OPEN} .piece").evaluate_all(
        "all => all.map(each => [each.textContent, new DOMMatrix(each.style.transform)])"
        ".map(([text, { e, f }]) => [text, e, f])"
    )
    return {text: (x, y) for text, x, y in found}


def squares(page, role):
    return [text for text in texts(page, f".writing.{role}") if text]


def route(page):
    points = page.locator(f"{OPEN} .way").get_attribute("points").split()
    return [tuple(int(at) // 60 for at in reversed(point.split(","))) for point in points]


def test_the_keyboard_steps_plays_and_changes_view(view):
    page = view("hanoi", "-p", "n=2")
    slider = page.get_by_role("slider")
    for key, frame in (
        ("ArrowRight", "1"),
        ("End", "3"),
        ("ArrowRight", "3"),
        ("ArrowLeft", "2"),
        ("Home", "0"),
    ):
        press(page, key)
        assert slider.input_value() == frame
    press(page, "+", "+", "+", "Space")
    page.locator("[aria-current]", has_text="move(1, C)").wait_for()
    page.get_by_role("button", name="Play").wait_for()
    slider.fill("1")
    assert texts(page, ".caption b") == ["move(1, B)"]
    press(page, "3")
    assert "operator move(d: Disk, to: Peg)\n" in texts(page, "span")


def test_disks_stack_with_the_end_that_changes_on_top(view):
    page = view("hanoi")
    first = pieces(page)
    press(page, "End")
    last = pieces(page)
    assert first["1"][1] < first["2"][1] < first["3"][1]
    assert all(last[disk] == (x + 400, y) for disk, (x, y) in first.items())
    page = view("blocks")
    assert pieces(page)["C"][1] < pieces(page)["A"][1] == pieces(page)["B"][1]


def test_tiles_slide_and_cars_are_whole(view):
    page = view("sliding")
    page.locator(".piece").evaluate_all("all => all.forEach(each => each.dataset.was = each.textContent)")
    press(page, "End")
    assert pieces(page) == {str(n + 1): (n % 3 * 60, n // 3 * 60) for n in range(8)}
    assert page.locator(".piece").evaluate_all(
        "all => all.every(each => each.dataset.was == each.textContent)"
    )
    page = view("rush_hour", "-p", 'board="..B. AAB. .... ...."')
    press(page, "End")
    assert pieces(page) == {"A": (120, 60), "B": (120, 120)}


def test_a_maze_shows_walls_route_and_waves(view):
    page = view("maze", "-s", "bfs", "-p", 'maze="S#T\\n..."')
    press(page, "End")
    assert page.locator(".square.wall").count() == 1
    assert route(page) == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    press(page, "2", "ArrowRight", "ArrowRight")
    assert [squares(page, role) for role in ("reached", "current", "frontier")] == [["0"], ["1"], ["2"]]
    press(page, "Home")
    assert (squares(page, "reached"), squares(page, "mark")) == ([], ["T"])


def test_a_star_shows_its_figures_and_nayfeth_its_filling(view):
    page = view("maze", "-s", "astar", "-p", 'maze="S.T"')
    press(page, "2", "ArrowRight")
    assert texts(page, ".writing.frontier text") == ["10", "10", "20"]
    page = view("maze", "-s", "nayfeth", "-p", 'maze="S.T\\n#.#\\n#.#"')
    press(page, "2", "End")
    assert page.locator(f"{OPEN} .square.filled").count() == 2


def test_a_knight_draws_its_tour(view):
    page = view("knights_tour")
    tour = route(page)
    assert tour[0] == tour[-1] == (0, 0)
    assert len(set(tour)) == 36
    assert all(abs((a - c) * (b - d)) == 2 for (a, b), (c, d) in pairwise(tour))
    press(page, "Home", "ArrowRight")
    assert sorted(squares(page, "stop")) == ["1", "2"]
    assert len(texts(view("salesman"), ".edge.route")) == 5


def test_named_places_make_a_graph(view):
    page = view("romania", "-s", "astar")
    press(page, "End")
    assert page.locator(".node").count() == 20
    assert sorted(map(int, texts(page, ".edge.route"))) == [80, 97, 101, 140]
    press(page, "2", "End")
    assert texts(page, "li span:nth-child(3)")[1:] == ["366", "393", "413", "415", "417", "418"]
    assert texts(page, ".node.current text") == ["Bucharest", "f 418 = 418 + 0"]


def test_other_searches_grow_a_tree_and_other_answers_get_a_table(view):
    page = view("missionaries", "-s", "bfs")
    press(page, "ArrowRight")
    assert "boatRight" in texts(page, ".changed")
    assert len(texts(page, ".changed")) < 4
    press(page, "2")
    assert page.locator(".node:visible").count() == 1
    press(page, "ArrowRight")
    assert page.locator(".node:visible").count() == 4
    press(view("missionaries", "-s", "nayfeth"), "2", "End", "Home")  # filling comes before any node
    assert page.locator(".node:visible").count() == 0


def test_tasks_make_a_gantt_chart(view):
    page = view("""
        var start[t: 1..3]: 0..9
        constraint crane: no_overlap((start[t], t) for t in 1..3)
        constraint crew: cumulative(((start[t], 6 - start[t], 1) for t in 1..2), 2)
        constraint increasing(start) and start[3] <= 3
        """)
    assert texts(page, ".resource") == ["crane", "crew"]
    assert texts(page, ".task title")[:3] == ["1: from 0 to 1", "2: from 1 to 3", "3: from 3 to 6"]
    press(page, "Home")
    assert page.locator(".task.later").count() == 3


def test_domains_shrink_on_the_board(view):
    page = view("sudoku", "-s", "ac3")
    assert (len(squares(page, "given")), page.locator(".box").count()) == (30, 9)
    press(page, "2")
    assert squares(page, "floor")[0] == "123456789"
    press(page, "ArrowRight")
    assert (len(squares(page, "given")), squares(page, "floor")[0]) == (30, "123456789")
    press(page, "ArrowRight")
    assert 0 < len(squares(page, "pruned")) < 9
    press(page, "End")
    assert "".join(texts(page, ".writing")[:9]) == "534678912"
    page = view("queens", "-s", "backtrack", "--forward-checking", "-p", "n=4")
    assert len(texts(page, ".piece")) == 4
    press(page, "2", "ArrowRight", "ArrowRight")
    assert (squares(page, "current"), len(squares(page, "pruned"))) == (["1"], 6)


def test_no_answer_is_explained(view):
    page = view("missionaries", "-p", "n=4", code=1)
    assert page.locator(".badge").text_content() == "unsolvable"
    assert "None of the 11 reachable states" in page.locator(".lines").text_content()


def test_explore_draws_the_state_graph(view):
    page = view("hanoi", "-p", "n=2", verb="explore")
    press(page, "End")
    assert [len(texts(page, part)) for part in (".node", ".edge", ".edge.route")] == [9, 12, 3]


def test_a_comparison_has_bars_and_charts(view):
    page = view("hanoi", "-s", "bfs,dfs", "--sweep", "n=1,6", verb="compare")
    assert page.locator("header .badge").text_content() == "agree"
    assert (page.locator("tbody tr").count(), page.locator(".bar i").count()) == (4, 12)
    work = page.locator("figure", has_text="Work")
    assert "log scale" in work.text_content()
    assert work.locator("circle").count() == 4


def test_a_large_search_is_sampled_onto_a_canvas_in_both_themes(view, write):
    dice = random.Random(1)
    rows = ["".join(dice.choices(".#", (9, 1), k=70)) for _ in range(60)]
    maze = write("\n".join(["S" + "." * 69, *(f"{row[:-1]}." for row in rows), "." * 69 + "T"]), "maze.txt")
    page = view("maze", "-s", "bfs", "-p", f"maze=@{maze}")
    press(page, "2")
    canvas = page.locator(f"{OPEN} canvas")
    colours = [canvas.evaluate(read := "each => each.toDataURL()")]
    press(page, "End")
    colours.append(canvas.evaluate(read))
    page.get_by_role("button", name="Dark theme").click()
    colours.append(canvas.evaluate(read))
    assert len(set(colours)) == 3
    assert "Sampled" in texts(page, ".note")[0]


def test_a_long_plan_is_sampled(view):
    page = view("state n: 0..5000 = 0\noperator up effect n += 1\ngoal n == 5000")
    press(page, "End")
    assert texts(page, "dd") == ["5000"]
    assert "2,000 frames stand for 5,000 steps" in texts(page, ".note")[0]


@pytest.mark.parametrize("show", ["w", "{(0, 0): w, (0, 1): w}", "{w: [w]}"])
def test_a_models_strings_stay_text(view, show):
    words = json.dumps(AWKWARD)
    page = view(f"""
        const Word = {words}
        state w: Word = Word[0]
        operator say(t: Word) effect w := t
        goal w == Word[1]
        show {show}
        """)
    assert AWKWARD[0] in page.locator(".stage").text_content()
    press(page, "End", "2", "End", "3")
    assert words in page.locator(".lines").text_content()
    assert page.locator("img").count() == 0


def test_a_narrow_screen_needs_no_sideways_scrolling(view):
    page = view("romania")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_notebook_shows_the_same_picture(visit, write, gallery):
    result = srch.load(gallery / "hanoi.srch").solve()
    comparison = srch.compare(gallery / "hanoi.srch", "bfs")
    page = visit(
        write(f"<meta charset=utf-8>{result._repr_html_()}{comparison._repr_html_()}", "notebook.html")
    )
    first, second = (page.frame_locator(f"iframe >> nth={at}") for at in (0, 1))
    first.get_by_role("button", name="Last").click()
    assert first.locator(".caption b").text_content() == "move(1, C)"
    assert second.locator("tbody td").first.text_content() == "bfs"
