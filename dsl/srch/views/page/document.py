"""One HTML file that holds its data, script and style, and may fetch nothing."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from srch.views.page.film import Data

# Joined into one script in this order; each file uses only those before it.
_SCRIPTS = (
    "dom", "tape", "stage", "surface", "pieces", "board", "stacks", "ordering", "placing", "layout", "graph",
    "gantt", "table", "asides", "player", "chart", "runs", "gametree", "main",
)  # fmt: skip
_STYLES = ("theme", "page", "pictures", "gametree")


def asset(*path: str) -> str:
    return files("srch.views.page").joinpath(*path).read_text(encoding="utf-8")


def _allowed(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def document(data: Data) -> str:
    script = "\n".join(asset("script", f"{name}.js") for name in _SCRIPTS)
    style = "\n".join(asset("style", f"{name}.css") for name in _STYLES)
    return filled(asset("page.html"), data, script, style)


def filled(template: str, data: Data, script: str, style: str, *permits: str) -> str:
    """A model's text reaches the page only inside the JSON, and the script sets it only as text.

    `permits` are more directives for its Content Security Policy.
    """
    forbidden = [f"{name} 'none'" for name in ("default-src", "base-uri", "form-action")]
    return template.format(
        policy="; ".join(
            [*forbidden, f"style-src {_allowed(style)}", f"script-src {_allowed(script)}", *permits]
        ),
        title=escape(data["title"]),
        style=style,
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def framed(page: str) -> str:
    """A page inside another, such as a notebook, which it cannot touch."""
    size = "width: 100%; height: 720px; border: 0"
    return f'<iframe title="srch" sandbox="allow-scripts" style="{size}" srcdoc="{escape(page)}"></iframe>'
