"""The page by keyboard, on small screens, and to a screen reader, in headless Chromium."""

import re

import pytest

from views.page.reading import OPEN, caption, is_within, least_text, press, texts

NEEDS_A_NAME = "button|slider|combobox|img|group|region|navigation"


def test_the_keyboard_steps_plays_and_changes_view(view):
    page = view("hanoi", "-p", "n=2")
    slider, speed = page.get_by_role("slider", name="Step"), page.get_by_label("Speed")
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
    page.get_by_role("button", name="Step back").focus()
    press(page, "Space")
    assert slider.input_value() == "2" and page.get_by_role("button", name="Play").count()
    speed.focus()
    speed.select_option("2")
    press(page, "ArrowLeft")
    assert (texts(page, ".caption b"), speed.input_value()) == (["move(1, B)"], "2")
    press(page, "3")
    assert "operator move(d: Disk, to: Peg)\n" in texts(page, "span")


def test_a_reload_keeps_view_step_and_theme(view):
    page = view("hanoi", "-p", "n=2")
    page.get_by_role("button", name="Dark theme").click()
    press(page, "2", "ArrowRight", "ArrowRight")
    before = caption(page)
    page.reload()
    assert caption(page) == before and before.startswith("2 expand")
    assert page.get_by_role("button", name="Dark theme", pressed=True).count()


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["romania", "-s", "astar"], ["2", "ArrowRight"]),
        (["queens", "-p", "n=6", "-s", "backtrack"], ["2", *["ArrowRight"] * 3]),
        (["job_shop"], []),
    ],
)
def test_all_is_named_and_in_reach_on_a_small_screen(view, arguments, keys):
    page = view(*arguments)
    press(page, *keys)
    tree = page.locator("body").aria_snapshot()
    assert re.search(f'- ({NEEDS_A_NAME}) "', tree) and not re.findall(
        rf'(?m)- (?:{NEEDS_A_NAME})(?! ")\b.*', tree
    )
    for width, height in (320, 640), (844, 340):
        page.set_viewport_size({"width": width, "height": height})
        screen = {"x": 0, "y": 0, "width": width, "height": height}
        assert page.evaluate("document.documentElement.scrollWidth") == width
        parts = page.locator(f"{OPEN} :is(.transport > *, .caption > *)")
        assert all(
            is_within(box, screen)
            for box in parts.evaluate_all("all => all.map(it => it.getBoundingClientRect().toJSON())")
        )
        assert page.get_by_role("slider").bounding_box()["width"] > 250
        assert least_text(page) >= 7.9
    window = page.locator(f"{OPEN} .viewport")
    overflow = "it => it.scrollWidth - it.clientWidth"
    page.get_by_role("button", name="Fit").click()
    assert window.evaluate(overflow) == 0
    page.get_by_role("button", name="Zoom in").click(click_count=6)
    assert window.evaluate(overflow) > 0
