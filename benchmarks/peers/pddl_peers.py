"""`solve DOMAIN PROBLEM` by pyperplan, or `validate DOMAIN PROBLEM PLAN ...` by unified-planning."""

import sys


def solve(domain, problem):
    from pyperplan.planner import search_plan
    from pyperplan.search import breadth_first_search

    print("cost", len(search_plan(domain, problem, breadth_first_search, None)), "found")


def validate(domain, *files):
    """Print a verdict for each pair of a problem and its plan."""
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    for problem, plan in zip(files[::2], files[1::2], strict=True):
        reader, validator = PDDLReader(), SequentialPlanValidator()
        validator.skip_checks = True  # or it declines any task that leaves some cost undefined
        try:
            task = reader.parse_problem(domain, problem)
        except Exception:  # its readers raise many kinds
            print("UNREAD")
        else:
            print(validator.validate(task, reader.parse_plan(task, plan)).status.name)


if __name__ == "__main__":
    {"solve": solve, "validate": validate}[sys.argv[1]](*sys.argv[2:])
