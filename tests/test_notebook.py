"""The example notebook and the cell magic, in a real kernel."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "tour.ipynb"
MODEL = "param n = 1\nparam s = {1}\nvar x: 0..99\nconstraint x == n + sum(s)"
MORE = {
    "options": f"%%srch -s backtrack -v n=n -p 's={{2, 3}}' -o sum_of --time-limit 60\n{MODEL}",
    "bound": "print(sum_of.solver, sum_of.solution)",
    "mistake": "%%srch\nvar x: 1..3\nconstraint y > 1",
    "unknown option": f"%%srch --fast\n{MODEL}",
    "unknown variable": f"%%srch -v absent\n{MODEL}",
    "open quote": f"%%srch -p 's=\n{MODEL}",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """By cell: those of the example by its place, and the others by name."""
    notebook = nbformat.read(EXAMPLE, as_version=4)
    names = [*range(len(notebook.cells)), *MORE]
    notebook.cells += map(nbformat.v4.new_code_cell, MORE.values())
    folder = str(tmp_path_factory.mktemp("kernel"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(name, folder)
        NotebookClient(notebook, timeout=120, allow_errors=True).execute(cwd=folder)
    return {name: cell.get("outputs", []) for name, cell in zip(names, notebook.cells, strict=True)}


def test_the_example_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(EXAMPLE, as_version=4).cells)


def test_the_example_runs_and_draws(outputs):
    shown = [each for name, cell in outputs.items() if name not in MORE for each in cell]
    assert [each.output_type for each in shown] == ["execute_result"] * 6
    assert shown[0].data["text/plain"] == "<Result: optimal by bfs, cost: 6, steps: 6>"
    assert shown[3].data["text/plain"] == "['pour(Large, Small)']"
    assert sum(each.data.get("text/html", "").startswith("<iframe") for each in shown) == 2


def test_options_and_variables(outputs):
    assert outputs["bound"][0].text == "backtrack {'x': 17}\n"


def test_errors_are_srchs_own(outputs):
    lines = outputs["mistake"][0].traceback
    assert lines[0].startswith("<cell>:3:12: error:")
    assert lines[1:3] == [" 3 | constraint y > 1", "   |            ^"]
    for name in ("unknown option", "unknown variable", "open quote"):
        assert [line.partition(":")[0] for line in outputs[name][0].traceback] == ["error", "advice"]
