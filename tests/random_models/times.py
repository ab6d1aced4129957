"""Random integer terms made with times, dates and formats, whose meaning comes from Python's calendar."""

from datetime import date, timedelta

from random_models.terms import Term, arithmetic, call, literal, strict


def timed(scope, a):
    """A term that uses the integer term `a`."""
    rng = scope.rng
    day, minutes = rng.randint(-4, 4), rng.randint(0, 4)
    moment = date(1970, 1, 1) + timedelta(day)
    match rng.randrange(5):
        case 0:
            text = rng.choice([f"0:0{minutes}", f"12:0{minutes} am", f"{{{minutes}:time}}"])
            return arithmetic(a, "+", Term(f'time(f"{text}")', "atom", lambda env: minutes))
        case 1:
            text = rng.choice([f"{moment}", f"{moment:%d %b %Y}", f"{{{day}:date}}"])
            return arithmetic(a, "-", Term(f'date(f"{text}")', "atom", lambda env: day))
        case 2:
            form = rng.choice(["03", "+", ">4", "b", ".1f"])
            length = strict(
                "atom", 'len(f"{{{}:' + form + '}}")', lambda n: len(format(n, form)), literal(day)
            )
            return arithmetic(a, "+", length)
    return call("weekday", lambda n: (date(1970, 1, 1) + timedelta(n % 7)).weekday(), a)
