"""Run the examples in the README and the docs.

Each page gets a folder that holds the gallery as `models/`. A block whose fence names a file, as in
```srch jugs.srch, is saved there first. In a console block, a line `...` stands for any lines.
"""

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
            line, _, expected = session.partition("\n")
            program, *arguments = shlex.split(line, comments=True)
            assert program == "srch", "other commands belong in an sh block"
            ran = command(*arguments)
            printed = ran.out + ran.err
            pattern = r"(.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", masked(expected))))
            assert re.fullmatch(pattern, masked(printed)), f"$ {line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_names_every_solver_and_option(command):
    from srch.cli.app import COMMANDS
    from srch.solvers import SOLVERS

    reference = (ROOT / "docs" / "command.md").read_text(encoding="utf-8")
    for solver in SOLVERS.values():
        assert f"| `{solver.name}` | {solver.summary} | {solver.proves} |" in reference
    for each in COMMANDS:
        for option in re.findall(r"--[a-z-]+", command(each.__name__, "--help").out):
            assert option in reference
