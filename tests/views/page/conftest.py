"""Opens pages in the real browser. A module's tests share one tab, as a new one is dear."""

from itertools import count

import pytest


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page()
    page.set_default_timeout(30_000)
    page.opened, page.troubles = [], []
    page.on("console", lambda message: page.troubles.append(message.text))
    page.on("pageerror", lambda error: page.troubles.append(error.stack))
    page.on("dialog", lambda dialog: (page.troubles.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda asked: asked.url.partition("#")[0] in page.opened or page.troubles.append(asked.url)
    )
    yield page
    page.close()


@pytest.fixture
def visit(tab):
    """Open a file. The test fails if the page logs, throws, opens a dialog or makes a request."""
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(reduced_motion="reduce")
    tab.troubles.clear()

    def go(path):
        tab.opened.append(path.as_uri())
        tab.goto(tab.opened[-1])
        return tab

    yield go
    assert tab.troubles == []


@pytest.fixture
def written_page(command, gallery, write, tmp_path):
    """Run a command with --html on a model of the gallery, or on a model's text, and give the file."""
    numbers = count()

    def run(model, *options, verb="run", code=0):
        path = write(model) if " " in model else gallery / f"{model}.srch"
        target = tmp_path / f"page{next(numbers)}.html"
        ran = command(verb, path, *options, "--html", target)
        assert ran.code == code, ran.err
        assert target.stat().st_size < 5_000_000
        return target

    return run


@pytest.fixture
def view(visit, written_page):
    return lambda *arguments, **how: visit(written_page(*arguments, **how))
