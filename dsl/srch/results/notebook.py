"""How a notebook displays a result or a comparison."""

# Views lie above the API, which must work without them: a notebook's request finds the view by its name.
_VIEW = "srch.views.page:embedded"


def as_html(subject: object) -> str:
    from pkgutil import resolve_name

    return str(resolve_name(_VIEW)(subject))
