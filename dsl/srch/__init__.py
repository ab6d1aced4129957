"""Describe a problem in a few lines; solve it by search or by constraint solvers.

The public names are listed in `__init__.pyi`. Each is imported on first use, so a program pays only for those
that it needs. This module stands above every package, and none imports from it.
"""

import os
import re
from importlib import import_module

from srch.version import __version__ as __version__

with open(os.path.join(__path__[0], "__init__.pyi"), encoding="utf-8") as _stub:
    _HOMES = {name: module for module, name in re.findall(r"from (\S+) import ([A-Za-z]\w*)", _stub.read())}

__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'srch' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def load_ipython_extension(shell: object) -> None:
    """IPython calls this for `%load_ext srch`."""
    from srch.system.extras import require

    require("IPython", "notebook", "The `%%srch` magic")
    from srch.magic import register

    register(shell)
