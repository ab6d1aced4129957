"""Opens pages in the real browser."""

import pytest


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page logs, throws, opens a dialog or makes a request."""
    page = browser.new_page(viewport={"width": 1100, "height": 720}, reduced_motion="reduce")
    page.set_default_timeout(15_000)
    opened, troubles = [], []
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url in opened or troubles.append(request.url))

    def go(path):
        opened.append(path.as_uri())
        page.goto(opened[-1])
        return page

    yield go
    page.close()
    assert troubles == []


@pytest.fixture
def view(visit, command, gallery, write, tmp_path):
    """Run a command with --html on a model of the gallery, or on a model's text, and open its page."""

    def run(model, *options, verb="run", code=0):
        path = write(model) if " " in model else gallery / f"{model}.srch"
        target = tmp_path / "page.html"
        ran = command(verb, path, *options, "--html", target)
        assert ran.code == code, ran.err
        assert target.stat().st_size < 5_000_000
        return visit(target)

    return run
