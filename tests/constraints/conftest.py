from contextlib import nullcontext

import pytest

from srch.budget import Budget
from srch.child import Child
from srch.constraints import cpsat


@pytest.fixture
def one_child(monkeypatch):
    """Serve a whole test from one process; starting one for each problem would take most of the time."""
    with Child("srch.constraints.cpsat.child:serve", Budget()) as child:
        monkeypatch.setattr(cpsat, "Child", lambda *_: nullcontext(child))
        yield
