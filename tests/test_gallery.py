from pathlib import Path

import pytest

import srch

MODELS = sorted((Path(__file__).resolve().parent.parent / "models").glob("*.srch"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_each_model_has_a_summary_and_meets_its_expectations(path):
    assert srch.read_text(path).startswith("# ")
    checks = list(srch.check_expectations(path))
    assert "passed" in [check.verdict for check in checks]
    for check in checks:
        # A proof may be out of reach, but the stated optimum must be found.
        assert check.verdict == "passed" or (check.verdict == "skipped" and "as expected" in check.detail)
