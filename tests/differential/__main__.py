"""The long run. From tests/: `python -m differential 0 20000 --out runs.jsonl`."""

import argparse
import faulthandler
import gc
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from differential.judge import Told
from differential.trials import WRONG, is_planning, runs, truth_of
from search.support import GENERAL
from srch.system.child import keeping_children

_HANG_SECONDS = 300  # for one model; then the run shows where it is, and ends


def main():
    parser = argparse.ArgumentParser(description="Judge every solver on the models of a range of seeds.")
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int, help="the first seed that is left out")
    parser.add_argument("--out", type=Path, help="keep each seed's results here, and skip those that passed")
    parser.add_argument("--solvers", type=lambda names: names.split(","), default=GENERAL)
    parser.add_argument("--summary", action="store_true", help="only sum up the seeds that --out holds")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.end)
    done = {seed: results for seed, results in _saved(arguments.out) if seed in seeds}
    gc.set_threshold(50_000)
    with keeping_children():
        for seed in () if arguments.summary else seeds:
            if seed not in done or _has_failed(done[seed]):
                done[seed] = _judged(seed, arguments.solvers, arguments.out)
    _sum_up(done)
    return any(map(_has_failed, done.values()))


def _saved(path):
    lines = path.read_text().splitlines() if path and path.exists() else []
    return (json.loads(line) for line in lines if line.endswith("}]"))  # a killed run may leave half a line


def _has_failed(results):
    return any(told == WRONG for told, *_ in results.values())


def _judged(seed, solvers, path):
    faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
    results = {}
    for run in runs(seed, solvers):
        results[run.solver] = run.told, round(run.seconds, 4), run.is_decided
        if run.complaint:
            print(f"Seed {seed}, {run.solver}: {run.complaint}", flush=True)
    if path:
        with path.open("a") as file:  # one short write, so that several processes may share the file
            file.write(json.dumps([seed, results]) + "\n")
    elif _has_failed(results):
        print(truth_of(seed).text)
    return results


def _sum_up(done):
    columns = [*Told, WRONG]
    for kind in "planning", "constraint":
        counts, seconds, decided = defaultdict(Counter), Counter(), defaultdict(list)
        drawn = [results for seed, results in done.items() if is_planning(seed) == (kind == "planning")]
        models = list(filter(None, drawn))
        for results in models:
            for solver, (told, took, is_decided) in results.items():
                counts[solver][told] += 1
                seconds[solver] += took
                decided[solver] += [] if is_decided is None else [is_decided]
        print(
            f"\n{len(models):,} {kind} models, and {len(drawn) - len(models):,} refused for passing 64 bits"
        )
        print(f"{'':18}{''.join(f'{name:>9}' for name in columns)}   ms a run  decided")
        for solver, count in counts.items():
            row = "".join(f"{count[name]:9,}" for name in columns)
            share = sum(decided[solver]) / max(1, len(decided[solver]))
            print(f"{solver:18}{row}{1000 * seconds[solver] / count.total():11.1f}{share:9.0%}")
    print("\nFailed seeds:", *[seed for seed, results in done.items() if _has_failed(results)] or ["none"])


sys.exit(main())
