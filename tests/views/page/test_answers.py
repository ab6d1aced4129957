"""The pictures of answers, in headless Chromium."""

import json
from itertools import combinations, pairwise
from math import dist

import pytest

import srch
from srch.views.page.document import framed as in_frame
from srch.views.page.panels import report_page, state_page
from views.page.reading import (
    OPEN,
    caption,
    count,
    each,
    fills,
    framed,
    key,
    pieces,
    press,
    route,
    squares,
    texts,
    wind,
)

AWKWARD = ["</script><script>alert(1)</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "{x} & 'y'"]
TWELVE_JOBS = "shop=12 2\n" + "\n".join(f"1 {1 + 30 * (job % 3 == 0)} 0 {1 + job % 2}" for job in range(12))
VANS = """
    const at = {0: (0, 0), 1: (3, 0), 2: (3, 4), 3: (-5, 0)}
    const km = {(a, b): abs(at[a][0] - at[b][0]) + abs(at[a][1] - at[b][1]) for a in at for b in at}
    """


def test_disks_stack_with_the_end_that_changes_on_top_and_are_lifted(view):
    page = view("hanoi")
    first = pieces(page)
    assert first["1"][1] < first["2"][1] < first["3"][1]
    wind(page, 3)
    page.emulate_media(reduced_motion="no-preference")
    way = page.evaluate("""() => {
        document.querySelector("button.forward").click();
        return document.querySelector(".piece.moved").getAnimations()[0].effect.getKeyframes();
    }""")
    assert [frame["transform"].endswith(" 0px)") for frame in way] == [False, True, True, False]
    press(page, "End")
    assert pieces(page) == {disk: (x + 300, y) for disk, (x, y) in first.items()}
    page = view("blocks")
    assert pieces(page)["C"][1] < pieces(page)["A"][1] == pieces(page)["B"][1]


def test_lists_are_stacks_with_names_and_colours(view):
    page = view("""
        state pile[c: 0..1]: lists(1..2, 2) = [1, 2] if c == 0 else []
        operator move pre len(pile[0]) > 0 effect pile[1] := pile[1] + [pile[0][-1]], pile[0] := pile[0][:-1]
        goal len(pile[0]) == 0
        show pile with names = {1: "ace", 2: "two"}, colours = {1: "red", 2: "black"}, columns = {1: "home"}
        """)
    assert pieces(page)["two"][1] < pieces(page)["ace"][1]
    assert (count(page, ".piece.tint-red"), texts(page, ".name")) == (1, ["0", "home"])


def test_a_caption_says_which_way_the_tile_goes(view):
    page = view("sliding", "-p", "start=[[1, 0], [3, 2]]")
    before = pieces(page)["2"]
    press(page, "End")
    assert pieces(page)["2"] == (before[0], before[1] - 60)
    assert caption(page).startswith("1 2 goes up, the gap down slide(Down)")
    assert (framed(page, "moved"), count(page, ".shape.arrow")) == ([(0, 1)], 1)


def test_rush_hour_has_walls_an_exit_and_a_car_to_free(view):
    page = view("rush_hour", "-p", 'board="..B. AAB. .... x..."')
    press(page, "End")
    assert pieces(page) == {"A": (120, 60), "B": (120, 120)}
    assert key(page) == ["the car to free", "wall", "exit", "just moved"]
    assert (texts(page, ".piece.tint-player"), framed(page, "goal"), squares(page, "mark")) == (
        ["A"],
        [(1, 4)],
        [],
    )


@pytest.mark.parametrize("is_told", [True, False])
def test_a_box_keeps_its_colour_and_is_unlike_the_player(view, gallery, is_told):
    model = (gallery / "sokoban.srch").read_text()
    page = view(
        model if is_told else model.replace("    with player", "# "), "-p", "level=######\n#@$ .#\n######"
    )
    player, box = fills(page, ".piece rect")
    press(page, "End")
    assert fills(page, ".piece rect") == [player, box] and player != box
    assert framed(page, "moved") == [(1, 3), (1, 4)]
    assert key(page) == ["wall", "player", *["box", "target"] * is_told, "just moved"]


def test_a_board_takes_lines_and_colours(view):
    page = view("""
        var lit[product(0..1, 0..1)]: bool constraint lit[p] == (p[0] == 0) for p in keys(lit)
        show lit with colours = {true: "lamp"}, edges = {((0, 0), (0, 1)): 2, ((0.5, 0.5), (1.5, 0.5)): true}
        """)
    assert (count(page, ".square.painted"), key(page), texts(page, ".shape.line")) == (2, ["lamp"], ["2", ""])


def test_a_map_is_coloured(view):
    page = view("map_colouring")
    colour = dict(zip(texts(page, ".node > text:not(.small)"), fills(page, ".node > rect"), strict=True))
    assert len(set(colour.values())) == 3 == len({colour[region] for region in ("WA", "NT", "SA")})
    assert count(page, ".edge") == 9


def test_a_knight_draws_each_tour(view):
    page = view("knights_tour", "--all", "-p", "rows=3", "-p", "columns=3", "-p", "blocked={(1, 1)}")
    tour = route(page)
    assert tour[0] == tour[-1] == (0, 0) and len(set(tour)) == 8
    assert all(abs((a - c) * (b - d)) == 2 for (a, b), (c, d) in pairwise(tour))
    press(page, "End")
    assert route(page) == tour[::-1]


def test_legs_have_lengths_and_a_running_total(view):
    page = view("salesman")
    legs = list(map(int, texts(page, ".edge.route")))
    assert sorted(legs) == [3, 4, 7, 8, 10]
    wind(page, 2)
    assert caption(page).endswith(f"{legs[1]} for this leg, {legs[0] + legs[1]} so far")
    assert count(page, ".edge.route") == 2
    assert sorted(map(int, texts(view("salesman", "--all"), ".edge.route"))) == sorted(legs)


@pytest.mark.parametrize(
    "model",
    [
        """var next[1..3]: 0..3 constraint routes(next, 0) and next[1] == 2 and next[2] == 0 and next[3] == 0
        minimize sum(km[c, next[c]] + (km[0, c] if c not in next else 0) for c in 1..3)
        show next with places = at""",
        """var next[0..4]: 0..4 constraint circuit(next) and next[0] == 1 and next[1] == 2 and next[2] == 4
        minimize sum(km[c % 4, next[c] % 4] for c in 0..4)
        show visits(next, 0) with places = {c: at[c % 4] for c in 0..4}""",
    ],
)
def test_vans_drive_on_a_map(view, model):
    page = view(VANS + model)
    assert key(page) == ["route 1: 14", "route 2: 10"]
    depot, east, north, west = each(page, ".node > rect", "it => it.getBoundingClientRect().toJSON()")
    assert west["x"] < depot["x"] < east["x"] == north["x"] and north["y"] < east["y"]
    assert (count(page, ".edge.tint-0"), count(page, ".edge.tint-1")) == (3, 2)


def test_a_map_is_worked_out_from_the_objective(view):
    page = view("""
        const at = [(30, 0), (30, 40), (-60, 0), (0, 0), (0, 0)]  # the last two are copies of the depot
        def km(a, b) = round(sqrt((at[a][0] - at[b][0]) ** 2 + (at[a][1] - at[b][1]) ** 2))
        const length = {(a, b): km(a, b) for a in 0..4 for b in 0..4}
        var next[0..4]: 0..4 constraint circuit(next) and next[3] == 0 and next[0] == 1 and next[1] == 4
        minimize sum(length[c, next[c]] for c in 0..4)
        """)
    assert sorted(key(page)) == ["route 1: 120", "route 2: 120"]
    places = each(page, ".node", "it => (({ e, f }) => [e, f])(new DOMMatrix(it.style.transform))")
    at = dict(zip(texts(page, ".node > text:not(.small)"), places, strict=True))
    assert dist(at["0"], at["1"]) / dist(at["0"], at["2"]) == pytest.approx(40 / 90, rel=0.05)


def test_a_gantt_chart_names_everything(view):
    page = view("job_shop", "-p", TWELVE_JOBS, "-s", "cpsat", "--threads", "1")
    assert texts(page, ".resource")[:2] == ["machine 0", "machine 1"]
    assert key(page) == [f"job {job}" for job in range(1, 13)]
    assert len(set(fills(page, ".task"))) == 12
    page.get_by_text("makespan 133", exact=True).wait_for()
    names = each(page, ".task span", "it => it.getBoundingClientRect().toJSON()")
    assert len(names) == 24 and count(page, ".task.narrow")
    for a, b in combinations(names, 2):
        assert (
            a["right"] <= b["left"]
            or b["right"] <= a["left"]
            or a["bottom"] <= b["top"]
            or b["bottom"] <= a["top"]
        )
    page.get_by_role("button", name="12.1 on machine 1: from").focus()
    assert texts(page, ".readout")[0].startswith("12.1 on machine 1: from")
    press(page, "Home")
    assert count(page, ".task.later") == 23


def test_each_schedule_of_a_list_is_a_chart(view):
    model = """
        var start[t: 1..2]: 0..2
        constraint crane: no_overlap((start[t], t) for t in 1..2) and start[2] <= 1
        constraint crew: cumulative(((start[t], 3, 1) for t in 1..2), 2)
        """
    page = view(model, "--all", "-s", "backtrack")
    bars = "it => it.ariaLabel"
    assert each(page, ".task", bars)[:2] == ["1 on crane: from 0 to 1", "2 on crane: from 1 to 3"]
    press(page, "End")
    assert each(page, ".task", bars)[:2] == ["2 on crane: from 0 to 2", "1 on crane: from 2 to 3"]
    assert count(page, ".lane") == 3


def test_a_roster_is_a_grid_with_its_broken_wishes_and_progress(view):
    page = view(
        """
        const Staff = {"Ann", "Bob"}
        var x[Staff, 1..3]: {"-", "N"}
        constraint cover: count(x[p, d] == "N" for p in Staff) == 1 for d in 1..3
        constraint wish: x[p, d] == "-" for p in Staff for d in 1..3 cost (2 if p == "Ann" else d * d)
        show x with columns = {1: "Mon"}
        """,
        "-s",
        "backtrack",
    )
    assert page.get_by_role("rowheader").all_text_contents() == ["Ann", "Bob"]
    assert page.get_by_role("columnheader").all_text_contents() == ["Mon", "2", "3"]
    assert texts(page, "tbody td") == ["", "N", "N", "N", "", ""]
    assert texts(page, ".listed dl div")[-1] == 'wish p = "Bob", d = 1costs 1'
    page.get_by_role("button", name="Progress").click()
    page.locator(".curve").first.wait_for()
    assert key(page) == ["best answer", "bound"]
    assert texts(page, ".curve.tint-0 title")[-1].endswith(": 5")


def test_a_list_of_rows_is_a_table_beside_its_tour(view):
    page = view("""
        var next[1..3]: 1..3 constraint circuit(next) and next[1] == 2
        show "Arrivals"
        show [{"stop": stop, "at": f"{480 + stop:time}"} for stop in visits(next, 1)]
        """)
    assert page.get_by_role("columnheader").all_text_contents() == ["stop", "at"]
    assert (texts(page, "caption"), count(page, ".shown")) == (["Arrivals"], 0)
    assert (texts(page, "tbody td")[:4], count(page, ".edge.route")) == (["1", "08:01", "2", "08:02"], 3)


def test_no_answer_is_explained_with_the_parameters_of_the_run(view):
    page = view("missionaries", "-p", "n=4", code=1)
    assert page.locator("header code").text_content() == "n = 4"
    assert texts(page, ".quoted")[1].strip().startswith("9 steps would break right_safe")
    press(page, "3")
    assert texts(page, "span:has(mark)") == [
        "param n = 3      # how many there are of eachin this run, n = 4\n"
    ]
    page = view("var x: 1..3 constraint x > 2 constraint x < 2", code=1)
    page.get_by_role("button", name="With the repair").click()
    assert texts(page, "dt") == ["x"]


def test_explore_keeps_start_and_goal_and_names_steps(view):
    page = view("hanoi", "-p", "n=2", verb="explore")
    press(page, "End")
    assert [count(page, part) for part in (".node", ".edge", ".edge.route")] == [9, 12, 3]
    assert sorted(texts(page, ".tag")) == ["goal", "start"]
    assert [text[2:] for text in texts(page, ".edge.route text")][:2] == ["move(1, B)", "move(1, A)"]
    page = view("missionaries", "-p", "n=4", verb="explore")
    assert (page.locator(".remark").text_content(), key(page)) == ("No goal is reachable.", [])


def test_a_comparison_has_bars_and_charts(view):
    page = view("hanoi", "-s", "bfs,backtrack", "--sweep", "n=1,2", verb="compare")
    assert page.locator("header .badge").text_content() == "agree"
    assert [text.split()[-1] for text in texts(page, "td.bar:last-child")[2:]] == ["expanded", "assignments"]
    page.locator("figure", has_text="Work").locator("circle").nth(2).wait_for()
    page.set_viewport_size({"width": 340, "height": 700})
    page.locator(".scroller").evaluate("it => it.scrollTo(1000, 0)")
    assert page.get_by_role("rowheader", name="2 bfs").bounding_box()["x"] > 0


def test_a_long_plan_is_sampled(view):
    page = view("state n: 0..2500 = 0\noperator up effect n += 1\ngoal n == 2500", "-s", "dfs")
    press(page, "End")
    assert texts(page, "dd") == ["2500"]
    assert "2,000 frames stand for 2,500 steps" in texts(page, ".note")[0]


@pytest.mark.parametrize(
    "show",
    [
        "w with names = {w: w}",
        "{(0, 0): w, (0, 1): w} with pieces = {t: t for t in Word}, rows = Word, colours = {w: w}",
        "{w: [w]}",
        "{(w, w): w}",
    ],
)
def test_a_models_strings_stay_text(view, show):
    words = json.dumps(AWKWARD)
    model = f"""
        param Word = {words}
        state w: Word = Word[0]
        state said: bool = false
        operator say(t: Word) effect w := t, said := true
        goal w == Word[1]
        show {show}
        """
    page = view(model, "-p", f"Word={json.dumps(AWKWARD[:3])}")
    assert AWKWARD[0] in page.locator(".stage").text_content()
    press(page, "End", "2", "ArrowRight", "3")
    assert words in page.locator(".lines").text_content()
    assert page.locator("img").count() == 0


def test_pages_work_in_frames(visit, write, gallery):
    model = srch.load(gallery / "hanoi.srch")
    result, maze = model.solve(), srch.load(gallery / "maze.srch")
    check = report_page(maze.check(), maze.problem.declarations[0].span.source)
    frames = [result._repr_html_(), in_frame(state_page(result.plan.initial)), in_frame(check)]
    listener = "<script>onmessage = ({ data }) => (document.title = data.clicked)</script>"
    page = visit(write(f"<meta charset=utf-8>{listener}{''.join(frames)}", "notebook.html"))
    film, position, report = (page.frame_locator(f"iframe >> nth={at}") for at in range(3))
    film.get_by_role("button", name="Last").click()
    assert film.locator(".caption b").text_content() == "move(1, C)"
    small, large = (position.locator(".piece", has_text=disk) for disk in "13")
    assert small.bounding_box()["y"] < large.bounding_box()["y"]
    small.click()
    page.wait_for_function("document.title == 'A,1'")
    assert position.locator("header, .controls").count() == 0
    report.get_by_role("button", name="Where manhattan is too high").click()
    assert report.locator(f"{OPEN} .board").count() == 1
