"""The live page itself: one file, which may talk only to its own server."""

from importlib.resources import files

from srch.api.gallery import examples
from srch.editor.reference import FUNCTION_HELP
from srch.search.heuristics import BUILT_IN
from srch.solvers import SOLVERS
from srch.syntax import KEYWORDS
from srch.views.page.document import asset, filled

# Joined into one script in this order; each file uses only those before it.
_SCRIPTS = ("requests", "editor", "parameters", "output", "playing", "documents", "main")


def index_page(file_name: str | None) -> str:
    def own(name: str) -> str:
        return files("srch.live").joinpath("page", name).read_text(encoding="utf-8")

    data = {
        "title": "Live page",
        "file": file_name,
        "examples": [
            {"name": f"{each.name}.srch", "summary": each.summary, "text": each.text} for each in examples()
        ],
        "solvers": [{"name": each.name, "summary": each.summary} for each in SOLVERS.values()],
        "heuristics": BUILT_IN,
        "keywords": sorted(KEYWORDS),
        "functions": sorted(FUNCTION_HELP),
    }
    script = "\n".join([asset("script", "dom.js"), *(own(f"{name}.js") for name in _SCRIPTS)])
    style = "\n".join([asset("style", "theme.css"), own("live.css")])
    return filled(own("live.html"), data, script, style, "connect-src 'self'", "frame-src 'self'")
