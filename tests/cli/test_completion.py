"""What the command answers when bash asks for completions."""

import pytest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("comp", "compare"),
        ("run m.srch -s id", "ids idastar"),
        ("compare m.srch -s bfs,uc", "bfs,ucs"),
        ("examples quee", "queens"),
        ("run m.srch -p ", "size= start="),
        ("run m.srch -s bfs -p si", "size= size=@"),
        ("compare m.srch -p ", "size= start="),
        ("run m.srch --heuristic ", "near none auto patterns scp hmax lmcut ff landmarks"),
        ("run missing.srch -p ", ""),
        ("run m", ""),
    ],
)
def test_completion(line, expected, command, write, monkeypatch, capsys):
    monkeypatch.chdir(write("param size = 1 param start = 2 heuristic near = (", "m.srch").parent)
    monkeypatch.setenv("_SRCH_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"srch {line}")
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ") + 1))
    with pytest.raises(SystemExit):
        command()
    assert capsys.readouterr().out.split() == expected.split()
