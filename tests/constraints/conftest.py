import pytest

from srch.child import keeping_children


@pytest.fixture
def one_child():
    """Serve a whole test from one process; starting one for each problem would take most of the time."""
    with keeping_children():
        yield
