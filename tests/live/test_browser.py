"""The live page in a real browser, used as a student would."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

CLICK_THE_MIDDLE = """picture => {
  const { x, y, width, height } = picture.getBoundingClientRect();
  picture.dispatchEvent(new MouseEvent("click", { clientX: x + width / 2, clientY: y + height / 2 }));
}"""


def test_from_a_mistake_to_a_saved_model(server, browser, tmp_path):
    expect.set_options(timeout=30_000)
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    troubles = []
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: server.parts.netloc in sent.url or troubles.append(sent.url))
    page.goto(server.address)
    text, result = page.get_by_label("Model text"), page.frame_locator("iframe:not(.loading) >> nth=-1")

    def press(name):
        """By key: just after the layout shifts, Chromium may send a click to the frame that was there."""
        button = page.get_by_role("button", name=name, exact=True)
        expect(button).to_be_enabled()
        button.press("Enter")

    # A mistake is marked at its line as it is typed. The model's text stays text.
    expect(text).to_have_value(server.path.read_text())
    text.press("Control+End")
    page.keyboard.type('show ["😀<img src=x onerror=alert(1)>", xx]')
    expect(page.get_by_label("Problems")).to_contain_text("Line 6")
    expect(page.locator("#painted .faulty .wrong")).to_have_text("xx")
    for key in "ArrowLeft", "Backspace":
        page.keyboard.press(key)
    expect(page.get_by_label("Problems")).to_be_empty()

    target = page.get_by_label("target", exact=True)
    target.fill("5")
    press("Run")
    expect(result.locator("body")).to_contain_text("cost 3, 3 steps")
    with page.expect_download() as downloaded:
        press("Download page")
    assert downloaded.value.suggested_filename == "counter.html"
    assert "cost 3, 3 steps" in downloaded.value.path().read_text("utf-8")

    target.fill("1999999999")
    page.get_by_label("Solver", exact=False).first.select_option("ucs")
    press("Run")
    expect(page.locator("#status")).to_contain_text("expanded")
    press("Stop")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_disabled()
    expect(result.locator("body")).to_contain_text("It was stopped.")

    target.fill("3")
    press("Play")
    press("add(1)")
    expect(page.get_by_label("Play")).to_contain_text("1 step")
    press("Hint")
    expect(page.locator(".choices .primary")).to_have_text("add(2)")
    press("add(2)")
    expect(page.get_by_label("Play")).to_contain_text("Goal reached")

    # Neither a reload nor a look at the gallery loses what was typed.
    typed = text.input_value()
    page.get_by_label("Model to edit").select_option("queens.srch")
    expect(page.get_by_label("n", exact=True)).to_be_visible()
    page.get_by_label("Model to edit").select_option("noughts_and_crosses.srch")
    expect(page.get_by_label("n", exact=True)).to_be_hidden()
    press("Play")
    expect(page.locator(".choices button")).to_have_count(9)
    result.get_by_label("Board").locator("svg").first.evaluate(CLICK_THE_MIDDLE)
    expect(page.locator(".choices button")).to_have_count(7)
    expect(page.locator(".choices")).not_to_contain_text("(1, 1)")
    page.get_by_label("Model to edit").select_option("file")
    page.reload()
    expect(text).to_have_value(typed)
    expect(target).to_have_value("3")
    press("Save")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert server.path.read_text("utf-8") == typed

    # A change on disk is loaded, unless that would lose typing; then it is not saved over.
    server.path.write_text(f"# theirs\n{typed}", "utf-8")
    expect(text).to_have_value(f"# theirs\n{typed}")
    text.fill("# mine")
    server.path.write_text("# theirs again")
    expect(page.get_by_role("alert")).to_be_visible()
    press("Save")
    expect(page.locator("#saved")).to_contain_text("changed elsewhere")
    assert server.path.read_text() == "# theirs again"
    press("Load the file")
    expect(text).to_have_value("# theirs again")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.close()
    assert troubles == []
