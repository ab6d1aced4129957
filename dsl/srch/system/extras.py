"""The optional parts of srch, and what to say when one is not installed."""

import shlex
import subprocess
import sys
from importlib import import_module
from types import ModuleType

from srch.errors import UsageError


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a library of an extra. If it is missing, say that `purpose` needs it, and how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"{purpose} needs the `{extra}` extra: `{error.name}` is not installed.",
            f"Install it with: {install_command(extra)}",
        ) from None


def install_command(extra: str) -> str:
    """It names the extra's own libraries: `pip install srch[...]` could fetch a stranger's package."""
    from importlib.metadata import requires
    from importlib.util import find_spec

    marked = (line.partition(";") for line in requires("srch") or ())
    libraries = [library.strip() for library, _, marker in marked if marker.strip() == f'extra == "{extra}"']
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", *libraries]
    else:  # uv makes its environments without pip
        words = ["uv", "pip", "install", "--python", sys.executable, *libraries]
    if sys.platform == "win32":  # a bare `>` would redirect
        return " ".join(
            f'"{word}"' if word in libraries else subprocess.list2cmdline([word]) for word in words
        )
    return shlex.join(words)
