"""Run benchmarks, and print their figures as a Markdown table."""

import argparse
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import cases
from benchmarks.harness import HEADER, Bench, Earlier, NoData, machine


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(cases.__path__)]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(known)}; by default all")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the folder of public data sets")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="runs or seeds for each median")
    parser.add_argument("--peers", type=Path, metavar="PYTHON", help="one that has the PDDL peers installed")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="time an earlier srch, not the peers"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        default=(),
        metavar="PATTERN",
        help="some tracks, problems or models of a large set",
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="of ipc_wide: problems at once")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")

    print(machine(), HEADER, sep="\n\n", flush=True)
    for name in arguments.names or known:
        with tempfile.TemporaryDirectory() as scratch:
            earlier = arguments.against and Earlier(arguments.against.resolve(), [])
            bench = Bench(
                Path(scratch),
                arguments.data,
                arguments.runs,
                arguments.peers,
                earlier,
                arguments.only,
                arguments.jobs,
            )
            try:
                for row in import_module(f"benchmarks.cases.{name}").rows(bench):
                    if not earlier:
                        print(row, flush=True)
                    elif earlier.pairs:
                        print(earlier.row(row.split(" | ")[0].removeprefix("| ")), flush=True)
            except NoData as missing:
                print(f"`{name}` was skipped: it {missing}.", file=sys.stderr)


if __name__ == "__main__":
    main()
