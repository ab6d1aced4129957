"""First drafts of well-known puzzles, run with no solver named, against plain Python written for each."""

from collections.abc import Iterator

from benchmarks.harness import ROOT, Bench, python, srch

MODELS = ROOT / "benchmarks" / "models"

# The name of a model and its peer, the model's answer, the peer's arguments and answer, and the CPU target.
DRAFTS = [
    ("klotski", "optimal: cost 116,", [], "cost 116 ", 1.5),
    ("generators", "optimal: cost 71,", [], "cost 71 ", 1.5),
    ("peg_solitaire", "optimal: cost 31,", [], "cost 31", 1.5),
    ("word_ladder", "optimal: cost 6,", [MODELS / "word_ladder.srch", "head", "tail"], "cost 6", 1.0),
    ("sum_and_product", r"pair = \(4, 13\)", [], r"\[\(4, 13\)\]", 1.0),
    ("pentominoes", "solved", [MODELS / "pentominoes.srch"], "12 pieces", 1.5),
]


def rows(bench: Bench) -> Iterator[str]:
    for name, answer, arguments, peers_answer, seconds in DRAFTS:
        ours = srch("run", MODELS / f"{name}.srch", answer=answer)
        peer = python(f"{name}.py", *arguments, answer=peers_answer)
        yield bench.compare(f"draft of `{name}`", ours, f"`{name}.py`", peer, f"CPU ≤ {seconds} s")
