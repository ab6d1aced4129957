"""A long run. From tests/: `python -m fuzz srch --seconds 600 --out found`."""

import argparse
import os
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import nullcontext
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from random import Random

_HANG_SECONDS = 3  # of CPU, for an input whose allowance is a twentieth of that
_LONGEST = 12_000  # bytes
_BYTEWISE = 0.15  # the share of mutations that libFuzzer makes by itself
_UNWATCHED = ["srch.search", "srch.constraints", "srch.bridges", "srch.analysis", "srch.native"]  # solvers


class Overrun(BaseException):
    """An input has ignored its budget."""


class Campaign:
    """Goes on after a fault, and keeps the first input for each place where one arises."""

    def __init__(self, name, folder):
        self.targets = import_module("fuzz.targets")
        self.name, self.folder = name, folder
        self.target = self.targets.TARGETS[name]
        self.examples = self.target.examples()
        self.tally, self.places = Counter(), set()
        signal.signal(signal.SIGVTALRM, self._overrun)

    def _overrun(self, *_):
        raise Overrun

    def read(self, example, text):
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            self.tally[self.targets.outcome_of(self.target, self.examples[example][0], text)] += 1
        except (Exception, Overrun) as fault:
            self.tally["fault"] += 1
            self._report(fault, example, text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def _report(self, fault, example, text):
        frame = traceback.extract_tb(fault.__traceback__)[-1]
        if (place := (type(fault), frame.filename, frame.lineno)) not in self.places:
            self.places.add(place)
            path = self.folder / f"{self.name}-{len(self.places)}.{example}"
            path.write_bytes(text.encode(errors="surrogateescape"))
            print(f"Fault, saved as {path}:", *traceback.format_exception(fault, limit=-5), flush=True)

    def sum_up(self):
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in self.tally.most_common())
        print(
            f"{self.name}: {self.tally.total():,} inputs in {time.process_time():.0f} CPU s: {counts}",
            flush=True,
        )


def _guided(atheris, campaign, arguments):
    """An input is the number of its example, in one byte, and then its text."""
    mutated, examples = import_module("fuzz.mutation").mutated, campaign.examples
    texts = [text for _, text in examples]
    (corpus := arguments.out / f"corpus-{campaign.name}").mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        (corpus / str(number)).write_bytes(bytes([number]) + text.encode())

    def mutate(data, most, seed):
        rng, head, body = Random(seed), data[:1] or b"\0", data[1:]
        if rng.random() < _BYTEWISE:
            return head + atheris.Mutate(body, most - 1)
        text = mutated(rng, body.decode(errors="surrogateescape"), texts, campaign.target.vocabulary)
        return (head + text.encode(errors="surrogateescape"))[:most]

    def read(data):
        campaign.read(sum(data[:1]) % len(examples), data[1:].decode(errors="replace"))
        if time.process_time() > arguments.seconds:
            campaign.sum_up()
            os._exit(bool(campaign.places))  # libFuzzer never returns

    flags = [f"-seed={arguments.seed + 1}", f"-max_len={_LONGEST}", "-verbosity=0", "-timeout=600"]
    atheris.Setup(
        [sys.argv[0], *flags, f"-artifact_prefix={arguments.out}/", str(corpus)], read, custom_mutator=mutate
    )
    atheris.Fuzz()


def _unguided(campaign, arguments):
    saved = [(int(path.suffix[1:]), path.read_bytes().decode(errors="replace")) for path in arguments.replay]
    drawn = campaign.targets.mutants(campaign.target, campaign.examples, arguments.seed)
    for example, text in saved or takewhile(lambda _: time.process_time() < arguments.seconds, drawn):
        campaign.read(example, text)
    campaign.sum_up()
    return bool(campaign.places)


def main():
    parser = argparse.ArgumentParser(description="Feed a reader mutated inputs.")
    parser.add_argument(
        "target", choices=["srch", "expressions", "pddl", "plans", "tables", "workbooks", "data"]
    )
    parser.add_argument("--seconds", type=float, default=60, help="of CPU")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True, help="a folder for failing inputs and the corpus")
    parser.add_argument("--atheris", action="store_true", help="keep and mutate inputs that reach new code")
    parser.add_argument("--replay", type=Path, nargs="+", default=[], help="read only these saved inputs")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    atheris = import_module("atheris") if arguments.atheris else None
    with atheris.instrument_imports(include=["srch"], exclude=_UNWATCHED) if atheris else nullcontext():
        campaign = Campaign(arguments.target, arguments.out)
    with import_module("srch.system.child").keeping_children():
        return _guided(atheris, campaign, arguments) if atheris else _unguided(campaign, arguments)


sys.exit(main())
