"""Reading the open view of a page."""

OPEN = "main > :not([hidden])"


def texts(page, selector):
    return page.locator(f"{OPEN} {selector}").all_text_contents()


def count(page, selector):
    return page.locator(f"{OPEN} {selector}").count()


def each(page, selector, function):
    return page.locator(f"{OPEN} {selector}").evaluate_all(f"all => all.map({function})")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def wind(page, frame):
    page.get_by_role("slider").fill(str(frame))


def caption(page):
    return " ".join(filter(None, texts(page, ".caption > *")))


def key(page):
    return texts(page, ".legend li")


def pieces(page):
    """Each piece's text, and where its top left corner is."""
    found = each(
        page, ".piece", "it => [it.textContent, ...(({ e, f }) => [e, f])(new DOMMatrix(it.style.transform))]"
    )
    return {text: (round(x), round(y)) for text, x, y in found}


def squares(page, role):
    return [text for text in texts(page, f".writing.{role}") if text]


def framed(page, kind):
    """The squares on which shapes of some kind begin."""
    corners = each(page, f".shape.{kind} rect", "it => [it.y.baseVal.value, it.x.baseVal.value]")
    return [(int(y // 60), int(x // 60)) for y, x in corners]


def route(page):
    points = page.locator(f"{OPEN} .way").get_attribute("points").split()
    return [tuple(int(at) // 60 for at in reversed(point.split(","))) for point in points]


def fills(page, selector):
    return each(page, selector, "it => getComputedStyle(it)[it.ownerSVGElement ? 'fill' : 'backgroundColor']")


def least_text(page):
    """The size in pixels, as it appears, of the smallest text in the pictures."""
    size = "parseFloat(getComputedStyle(it).fontSize) * (it.getScreenCTM?.().a ?? 1)"
    return min(each(page, ".stage :is(text, span, th, td)", f"it => it.textContent ? {size} : 99"))


def is_within(inner, outer):
    return all(
        outer[start] - 1 <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )
