"""PDDL as it is published, through the command and the API."""

import re
from decimal import Decimal

import pytest

import srch

DOMAIN = """; A porter moves crates.
(define (domain porter)
  (:requirements :typing)
  (:types crate room)
  (:predicates (in ?c - crate ?r - room) (held ?c - crate) (here ?r - room) (door ?a ?b - room) (idle))
  (:action walk :parameters (?a ?b - room)
    :precondition (and (here ?a) (door ?a ?b))
    :effect (and (not (here ?a)) (here ?b)))
  (:action lift :parameters (?c - crate ?r - room)
    :precondition (and (here ?r) (in ?c ?r) (idle))
    :effect (and (held ?c) (not (in ?c ?r)) (not (idle))))
  (:action put :parameters (?c - crate ?r - room)
    :precondition (and (here ?r) (held ?c))
    :effect (and (in ?c ?r) (not (held ?c)) (idle))))
"""
PROBLEM = """(define (problem one) (:domain porter)
  (:objects tea rum - crate hall yard vault - room)
  (:init (here hall) (idle) (in tea hall) (in rum yard) (door hall yard) (door yard hall))
  (:goal (in tea yard)))
"""
PLAN = ["(lift tea hall)", "(walk hall yard)", "(put tea yard)"]


@pytest.fixture
def files(write):
    return write(DOMAIN, "domain.pddl"), write(PROBLEM, "one.pddl")


def edited(*pairs):
    text = DOMAIN + PROBLEM
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def priced(cost, values="", metric="(:metric minimize (total-cost))"):
    return edited(
        *("(:action walk", "(:functions (total-cost) - number (far ?a ?b - room)) (:action walk"),
        *("(here ?b)))", f"(here ?b) {cost}))"),
        *("(:init", f"(:init (= (total-cost) 0) {values}"),
        *("(in tea yard))", f"(in tea yard)) {metric}"),
    )


def test_the_output_is_a_plan_file(files, command, write):
    for arguments in files, files[::-1], files[1:]:
        ran = command("run", *arguments)
        lines = ran.out.splitlines()
        assert (ran.code, lines[:4]) == (0, [*PLAN, "; cost = 3 (unit cost)"])
        assert all(line.startswith(";") for line in lines[3:])
    assert command("run", *files, "--json").json["plan"] == srch.load(*files).solve().plan.labels == PLAN
    for options in (), ("--trace",), ("--all",), ("--json",):
        plan = write(command("run", *files, *options).out, "plan")
        assert command("validate", *files, plan).out == "valid: cost 3, 3 steps; this is optimal\n"


def test_an_unsolvable_task_prints_only_comments(write, command):
    ran = command("run", write(edited("(in tea yard))", "(in tea vault))"), "both.pddl"))
    assert ran.code == 1 and all(line.startswith(";") for line in ran.out.splitlines())


def test_the_other_commands(files, write, command):
    two = write(PROBLEM.replace("(in tea yard))", "(in rum hall))"), "two.pddl")
    runs = command("compare", *files, two, "-s", "bfs,astar", "--json").json["runs"]
    assert [run["cost"] for run in runs] == [3, 3, 4, 4]
    assert (
        command("explore", *files, "--json").json["states"] == 16
    )  # the rum counts, though no goal needs it
    assert command("check", *files).code == 0
    assert "no problem" in command("run", files[0]).err
    assert "holds no PDDL" in command("run", files[0], write("", "empty.pddl")).err
    assert "2 models" in command("run", *files, two).err
    assert "no parameter" in command("run", *files, "-p", "n=1").err


def test_exclusive_facts_share_a_variable(files):
    assert len(srch.load(*files).problem.variables) == 4  # two crates, the porter, and `idle`


@pytest.mark.parametrize(
    ("plan", "text", "line"),
    [
        ("(lift tea hall) ; first\r\n(LIFT Rum yard)", "(here ?r)", 2),
        ("0: (walk hall vault) [1]", "(door ?a ?b)", 1),  # no such action is reachable
        ("(walk hall yard) (walk hall yard)", "(here ?a)", 1),
        ("\n(lift hall hall)", "lift", 2),
        ("(lift tea)", "lift", 1),
        ("(fly tea)", None, 1),
        ("(lift tea hall)", "(in tea yard)", None),
    ],
)
def test_validation_names_what_fails(files, plan, text, line):
    answer = srch.load(*files).validate(plan).answer
    span = answer.reasons[0].span
    assert (span and span.excerpt, answer.line) == (text, line)


def test_a_condition_is_evaluated_in_a_state(files):
    model = srch.load(*files)
    start = next(model.space.initial_states())
    assert model.evaluate("(exists (?c - crate) (in ?c yard))", start) is True
    with pytest.raises(srch.ModelError, match="right order"):
        model.evaluate("(in yard rum)", start)


def test_actions_may_share_a_name():
    model = srch.loads(edited("(:action put", "(:action lift"))
    assert model.validate(
        "(lift tea hall)\n(lift tea hall)\n(lift tea hall)\n(walk hall yard)\n(lift tea yard)"
    ).valid


QUIRKS = {
    "upper case": (DOMAIN.upper() + PROBLEM),
    "no requirements": edited("(:requirements :typing)", ""),
    "unused requirements": edited(":typing", ":durative-actions :fluents :derived-predicates"),
    "undeclared types": edited("(:types crate room)", ""),
    "object redeclared": edited("crate room)", "object crate room - object object - thing)"),
    "two parents": edited("crate room)", "box - crate box - goods room)", "tea rum - crate", "tea rum - box"),
    "either": edited("(?c - crate ?r", "(?c - (either room crate) ?r"),
    "a type with no objects": edited("vault - room", "vault - room - ghost"),
    "a joined dash": edited(
        "(?a ?b - room)\n", "(?a ?b -room)\n", "(here ?a) (door ?a ?b)", "(here?a)(door?a?b)"
    ),
    "a typographic dash": (DOMAIN + PROBLEM).replace(" - ", " \u2013 "),
    "a name that ends in a hyphen": (DOMAIN + PROBLEM).replace("tea", "tea-").replace("?a", "?a-"),
    "a variable of a wider type": edited("(?c - crate ?r - room)", "(?c ?r - object)"),
    "an object of two types": edited(
        "vault - room", "vault - room yard - crate", "(:init", "(:init (held yard)"
    ),
    "types that only actions use": edited(
        *("(:types crate room)", "", "(in ?c - crate ?r - room) (held ?c - crate)", "(in ?c ?r) (held ?c)")
    ),
    "types that only objects have": re.sub(r" - \w+|\(:types.*", "", DOMAIN) + PROBLEM,
    "a repeated constant": edited("(:predicates", "(:constants hall - room) (:predicates"),
    "a repeated variable": edited("(door ?a ?b - room)", "(door ?a ?a - room)"),
    "negated and repeated facts": edited("(:init", "(:init (not (held tea)) (idle)"),
    "empty parts": edited("(:action put", "(:action a) (:action b :precondition () :effect ()) (:action put"),
    "leftovers": '(in-package "PDDL")'
    + edited("(:goal", "(:length (:serial 3)) (:constraints (and)) (:goal"),
    "vars": edited("(?c - crate ?r - room)", "(?c - crate) :vars (?r - room)"),
    "an unused derived predicate": edited("(:action put", "(:derived (busy) (not (idle))) (:action put"),
    "odd names": (DOMAIN + PROBLEM).replace("tea", "1/2#t.é").replace("rum", "7").replace("idle", "increase"),
    "keywords": (DOMAIN + PROBLEM).replace("tea", "for").replace("hall", "Object").replace("lift", "state"),
    "one name for all": (DOMAIN + PROBLEM)
    .replace("held", "crate")
    .replace("tea", "crate")
    .replace("put", "crate"),
    "no metric": priced("(increase (total-cost) 9)", metric=""),
}


@pytest.mark.parametrize("text", QUIRKS.values(), ids=QUIRKS)
def test_quirks(text):
    converted = srch.convert(srch.Source("task", text))["model"]
    assert srch.loads(text).solve().cost == srch.loads(converted).solve().cost == 3


@pytest.mark.parametrize(
    ("cost", "values", "total"),
    [
        ("", "", 0),
        ("(increase (total-cost) 2.25) (increase (total-cost) 1)", "", Decimal("3.25")),
        ("(increase (total-cost) (* 2 (far ?a ?b)))", "(= (far hall yard) 7)", 14),
        ("(increase (total-cost) (far ?a ?b))", "(= (far yard hall) 7)", None),
        ("(when (idle) (increase (total-cost) (far ?a ?b)))", "", 0),
        ("(forall (?c - crate) (when (held ?c) (increase (total-cost) 5)))", "", 5),
    ],
)
def test_costs(cost, values, total):
    text = priced(cost, values)
    converted = srch.convert(srch.Source("task", text))["model"]
    assert srch.loads(text).solve().cost == srch.loads(converted).solve().cost == total


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        (edited("(:action put", "(:durative-action put"), "durative actions", 12),
        (edited("(door ?a ?b))", "(> (fuel) 1))"), "numeric fluents", 7),
        (edited("(door ?a ?b))", "(= (fuel) 1))"), "numeric fluents", 7),
        (edited("(here ?b)", "(increase (fuel) 1)"), "numeric fluents", 8),
        (edited("(:action put", "(:derived (door ?a ?b) (idle)) (:action put"), "is a derived predicate", 17),
        (edited("(:action put", "(:derived (idle) (and)) (:action put"), "no effect", 11),
        (edited("(:action put", "(:derived (busy) (not (busy))) (:action put"), "its own negation", 12),
        (
            edited("(:action put", "(:derived (p) (q))\n(:derived (q) (imply (p) (idle))) (:action put"),
            "stratified",
            13,
        ),
        (edited("(:action put", "(:derived (busy)) (:action put"), "takes 2 parts", 12),
        (edited("(:action put", "(:derived (busy ?c) (held ?d)) (:action put"), "`?d` is not declared", 12),
        (edited("(in tea yard))", "(preference p (idle)))"), "preferences", 18),
        (edited("(:goal", "(:constraints (always (idle))) (:goal"), "constraints", 18),
        (edited("(:init", "(:init (at 5 (idle))"), "timed initial literals", 17),
        (priced("", metric="(:metric maximize (total-cost))"), "metric", 18),
        (priced("(increase (total-cost) -1)"), "never negative", 8),
        (edited("(here ?b)", "(hear ?b)"), "Did you mean `here`?", 8),
        (edited("(here ?b)", "(here ?z)"), "`?z` is not declared", 8),
        (edited("(here ?b)", "(here ?a ?b)"), "takes 1 argument", 8),
        (edited("(?a ?b - room)\n", "(?a ?b - rom)\n"), "Did you mean `room`?", 6),
        (edited("rum - crate", "rum - crates"), "no type `crates`. Did you mean `crate`?", 16),
        (edited("vault - room", "- room vault - cellar"), "no type `cellar`", 16),
        (edited("(:predicates", "(:constants gin - crat) (:predicates"), "Did you mean `crate`?", 5),
        (edited("(in rum yard)", "(in yard rum)"), "in the right order?", 17),
        (edited("(in tea yard))", "(held yard))"), "`yard` is of type `room`", 18),
        (edited("(in ?c ?r) (idle))", "(in ?r ?c) (idle))"), "argument 1 of `in` takes `crate`", 10),
        (edited("(and (held ?c)", "(and (held ?r)"), "`?r` is of type `room`", 11),
        (edited("tea rum - crate", "tea - crate", "vault - room", "vault - room rum"), "has no type", 17),
        (edited("(held ?c - crate)", "(held ?c - crat)"), "does not list `crat`. Did you mean `crate`?", 11),
        (priced("", "(= (far hall tea) 1)"), "argument 2 of `far`", 17),
        (edited("(?c - crate ?r", "(?c- crate ?r"), "Put a space before it", 9),
        (edited("rum - crate", "rum- crate"), "`rum - crate`", 16),
        (edited("crate room)", "box- crate room)"), "`box - crate`", 4),
        (edited("(in rum yard)", "(in gin yard)"), "no object `gin`", 17),
        (edited("(:init", "(:init (not (idle))"), "both true and false", 17),
        (edited("(here ?b)))", "(here ?b))"), "not closed", 6),
        (edited("(here ?b)))", "(here ?b))))"), "too many", 14),
        (edited(":effect", ":efect"), "Did you mean `:effect`?", 8),
        (edited("(:goal (in tea yard))", ""), "no goal", 15),
        (edited("(in tea yard)", "(and " * 500 + ")" * 500), "nest", 18),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_errors_name_the_line(text, words, line):
    with pytest.raises(srch.ModelError) as caught:
        srch.loads(text)
    assert words in caught.value.message and caught.value.span.line == line


def test_grounding_follows_facts_not_objects():
    """The product of the parameters' values would be 10 ** 12."""
    objects = [f"o{at}" for at in range(100)]
    links = " ".join(f"(next o{at} o{at + 1})" for at in range(99))
    text = f"""(define (domain hops) (:predicates (at ?a) (next ?a ?b))
        (:action hop :parameters (?a ?b ?c ?d ?e ?f) :effect (and (not (at ?a)) (at ?f))
         :precondition (and (next ?e ?f) (next ?a ?b) (next ?c ?d) (next ?d ?e) (next ?b ?c) (at ?a))))
        (define (problem far) (:objects {" ".join(objects)}) (:init (at o0) {links}) (:goal (at o95)))"""
    model = srch.loads(text)
    assert len(model.problem.operators) == model.solve().cost == 19
    assert srch.loads(srch.convert(srch.Source("hops", text))["model"]).solve().cost == 19
