"""Lowered thresholds, which send small models down the paths that are meant for large ones."""

from contextlib import contextmanager
from importlib import import_module

import pytest

from srch.system.paths import forcing

# Each constant's low values. None of them may change what is true of a model.
LOW = {}
# Local search gives up sooner, so that a model with no solution takes little time.
ALWAYS = {"constraints.local._PATIENCE": 20, "constraints.local._PATIENCE_A_VARIABLE": 2}


def _place(name):
    module, _, constant = name.rpartition(".")
    return import_module(f"srch.{module}"), constant


# All are imported before any is lowered, lest one module keep another's low value.
_PLACES = {name: _place(name) for name in LOW | ALWAYS}


def drawn(rng):
    """No threshold, about half of them, or nearly all."""
    share = rng.choice([0, 0, 0.5, 0.5, 0.9])
    paths = [path for path in ("derived", "split", "large", "forgetful", "impatient") if rng.random() < share]
    return paths, {name: rng.choice(values) for name, values in LOW.items() if rng.random() < share}


@contextmanager
def lowered(paths=(), thresholds=()):
    with forcing(*paths), pytest.MonkeyPatch.context() as patch:
        for name, value in (ALWAYS | dict(thresholds)).items():
            patch.setattr(*_PLACES[name], value)
        yield
