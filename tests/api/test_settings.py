"""Solvers' options, and the variants that set them."""

import pytest

from srch import UsageError
from srch.problem.outcome import Options
from srch.solvers.settings import SETTINGS, Settings, request


def test_every_option_has_a_key_and_a_row():
    assert {setting.field for setting in SETTINGS} == set(Settings.__annotations__)
    assert set(Settings.__annotations__) <= set(Options._fields)


@pytest.mark.parametrize(
    ("variant", "settings", "expected"),
    [
        ("astar:manhattan", {"heuristic": "none"}, Options(heuristic="manhattan")),
        ("astar:degree", {}, Options(heuristic="degree")),
        ("cpsat:threads=1:horizon=0", {"seed": 3, "heuristic": None}, Options(threads=1, horizon=0, seed=3)),
        (
            "auto:forward-checking:degree:least-constraining",
            {},
            Options(forward_checking=True, variable_order="degree", value_order="least-constraining"),
        ),
        (
            "auto:declared:value-order=declared",
            {},
            Options(variable_order="declared", value_order="declared"),
        ),
    ],
)
def test_variants(variant, settings, expected):
    solver, options = request(variant, "one", settings)
    assert (solver.name, options) == (variant.partition(":")[0], expected)


@pytest.mark.parametrize(
    ("variant", "settings", "said"),
    [
        ("cpsat:most-constrained", {}, "`cpsat` has no variant `most-constrained`"),
        ("auto:most-constraind", {}, "Did you mean `most-constrained`"),
        ("astar:", {}, "no variant"),
        ("astar:a:b", {}, "sets `heuristic` twice"),
        ("cpsat:threads=x", {}, "from 1 to 1024"),
        ("cpsat", {"horizon": -1}, "`horizon` cannot be `-1`"),
        ("cpsat", {"variable_order": "best"}, "declared, most-constrained, degree"),
        ("cpsat", {"horizn": 3}, "Did you mean `horizon`"),
    ],
)
def test_refusals(variant, settings, said):
    with pytest.raises(UsageError, match=said):
        request(variant, "one", settings)
