"""Describe a problem in a few lines; solve it by search or by constraint solvers."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from srch.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Import the API on first use, so that importing one layer does not import them all."""
        from importlib.util import find_spec

        is_layer = find_spec(f"srch.{name}") is not None  # `from srch import cache` asks here first
        if is_layer or not hasattr(api := import_module("srch.api"), name):
            raise AttributeError(f"module 'srch' has no attribute {name!r}")
        return getattr(api, name)
