"""The game tree in the real browser."""


def test_it_draws_the_pruning_and_steps_through_the_search(view):
    page = view("game_tree", "-s", "alphabeta")
    page.keyboard.press("2")
    assert page.locator(".game-tree .node").count() == 13 and page.locator(".game-tree .cut").count() == 2
    page.keyboard.press("Home")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert page.locator(".game-tree .window").all_text_contents() == ["α=-∞", "β=+∞", "α=-∞", "β=3"]
    page.locator(".game-tree .node.MIN").first.locator("path").dblclick()
    assert page.locator(".game-tree .node").count() == 10
