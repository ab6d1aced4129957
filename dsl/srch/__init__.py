"""Describe a problem in a few lines; solve it by search or by constraint solvers."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from srch.api import *  # noqa: F403
else:

    def __dir__() -> list[str]:
        return [*import_module("srch.api").__all__, "__version__"]

    def __getattr__(name: str) -> object:
        """Import the API on first use, so that importing one layer does not import them all."""
        from importlib.util import find_spec

        # `from srch import cache` asks here first.
        is_layer = name.isidentifier() and find_spec(f"srch.{name}")
        if is_layer or name not in ("__all__", *(api := import_module("srch.api")).__all__):
            raise AttributeError(f"module 'srch' has no attribute {name!r}")
        return getattr(api, name)


def load_ipython_extension(shell: object) -> None:
    """IPython calls this for `%load_ext srch`."""
    import_module("srch.system.extras").require("IPython", "notebook", "The `%%srch` magic")
    import_module("srch.magic").register(shell)
