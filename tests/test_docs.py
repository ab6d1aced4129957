"""Run the examples in the README and the docs.

Each page gets a folder that holds `models/` and `examples/`. A block whose fence names a file, as in
```srch jugs.srch, is saved there first. In a console block, a line `...` stands for any lines, and `> FILE`
saves what is printed.
A `python` block is run, while a `py` block quotes the source.
"""

import ast
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import srch

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
MEASURED = re.compile(r'[\d.,]+ (s|MB)\b|"(seconds|peak_mb)": [\d.]+')


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


EXAMPLES = [
    pytest.param(page, language, name, text, id=f"{page.stem}-{number}-{language}")
    for page in PAGES
    for number, (language, name, text) in enumerate(blocks(page), 1)
    if language in ("srch", "console", "python")
]


def masked(text):
    return MEASURED.sub("#", text.strip("\n") + "\n")


@pytest.mark.parametrize(("page", "language", "name", "text"), EXAMPLES)
def test_example(page, language, name, text, write, command, gallery, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(gallery, "models")
    shutil.copytree(ROOT / "examples", "examples")
    for _, file, content in blocks(page):
        if file:
            write(content, file)

    if language == "srch":
        checks = srch.check_expectations(name or write(text))
        assert [check for check in checks if check.verdict != "passed"] == []
    elif language == "python":
        exec(compile(text, page.name, "exec"), {})
    else:
        before, *sessions = re.split(r"^\$ ", text, flags=re.MULTILINE)
        assert not before, "a console block starts with a command"
        for session in sessions:
            line, _, expected = session.replace("\\\n", "").partition("\n")
            program, *arguments = shlex.split(line.partition(" # ")[0])
            assert program == "srch", "other commands belong in an sh block"
            if arguments[-2:-1] == [">"]:
                write(command(*arguments[:-2]).out, arguments[-1])
                continue
            ran = command(*arguments)
            printed = ran.out + ran.err
            pattern = r"(.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", masked(expected))))
            assert re.fullmatch(pattern, masked(printed)), f"$ {line}\n{printed}"


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "editors" / "README.md"],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in prose(PAGES[0])] == []


def methods(text):
    """The source of each method, with its decorators, by its class's first line and its own name."""
    lines = text.splitlines()
    found = {}
    for owner in ast.parse(text).body:
        for method in owner.body if isinstance(owner, ast.ClassDef) else ():
            if isinstance(method, ast.FunctionDef):
                first = min(node.lineno for node in (method, *method.decorator_list))
                found[lines[owner.lineno - 1], method.name] = lines[first - 1 : method.end_lineno]
    return found


def test_a_star_is_quoted_from_the_source():
    from srch.search.searchers import best_first

    (text,) = [text for language, _, text in blocks(ROOT / "docs" / "solvers.md") if language == "py"]
    quoted, source = methods(text), methods(inspect.getsource(best_first))
    assert [name for _, name in quoted] == ["step", "open", "priority"]
    assert quoted == {key: source.get(key) for key in quoted}


def test_every_solver_is_listed_as_its_row_describes_it():
    from srch.problem.problem import Kind
    from srch.solvers import SOLVERS

    page = prose(ROOT / "docs" / "solvers.md")
    for solver in (each for each in SOLVERS.values() if each.takes(Kind.PLANNING)):
        assert f"| `{solver.name}` | {solver.summary} | {solver.proves} |" in page


def test_every_option_is_documented(command):
    from srch.cli.app import COMMANDS

    option = re.compile(r"--[a-z-]+")
    documented = {name for page in PAGES for name in option.findall(prose(page))}
    for each in COMMANDS:
        assert set(option.findall(command(each, "--help").out)) - documented == set()
