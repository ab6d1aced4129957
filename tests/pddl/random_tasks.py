"""Seeded random ADL tasks, and their meaning by the book: states are sets, and every binding is tried."""

import random
from decimal import Decimal
from itertools import product

OBJECTS = {"a": "small", "b": "small", "c": "big", "d": "odd"}
TYPES = {"small": "ab", "big": "c", "thing": "abc", "object": "abcd", "(either big odd)": "cd", "none": ""}
ARITIES = {"p": 0, "q": 1, "r": 1, "at": 2, "link": 2, "fixed": 1}
STATIC = ("link", "fixed")
STRATA = [{"near": 2, "odd": 1}, {"safe": 1, "calm": 0}]  # derived predicates, with their arities


def text(form):
    if isinstance(form, dict):
        return f"({' '.join(f'{name} - {kind}' for name, kind in form.items())})"
    return f"({' '.join(map(text, form))})" if isinstance(form, tuple) else str(form)


def bindings(variables, outer):
    for objects in product(*(TYPES[kind] for kind in variables.values())):
        yield {**outer, **dict(zip(variables, objects, strict=True))}


def fact(atom, binding):
    return tuple(binding.get(term, term) for term in atom)


def holds(form, state, binding):
    match form:
        case ("and" | "or" as word, *parts):
            return (all if word == "and" else any)(holds(part, state, binding) for part in parts)
        case ("not", part):
            return not holds(part, state, binding)
        case ("imply", cause, result):
            return not holds(cause, state, binding) or holds(result, state, binding)
        case ("forall" | "exists" as word, variables, body):
            results = (holds(body, state, inner) for inner in bindings(variables, binding))
            return (all if word == "forall" else any)(results)
        case ("=", *terms):
            return len(set(fact(terms, binding))) == 1
    return fact(form, binding) in state


def outcomes(form, state, binding):
    match form:
        case ("and", *parts):
            for part in parts:
                yield from outcomes(part, state, binding)
        case ("forall", variables, body):
            for inner in bindings(variables, binding):
                yield from outcomes(body, state, inner)
        case ("when", condition, body):
            if holds(condition, state, binding):
                yield from outcomes(body, state, binding)
        case ("increase", _, amount):
            yield "cost", fact(amount, binding) if isinstance(amount, tuple) else amount
        case ("not", atom):
            yield "delete", fact(atom, binding)
        case _:
            yield "add", fact(form, binding)


class RandomTask:
    def __init__(self, seed, derived=False, recursive=True):
        self.random = rng = random.Random(seed)
        self.arities = dict(ARITIES)
        self.strata = [self.stratum(arities, recursive) for arities in STRATA * derived]
        self.metric = rng.random() < 0.5
        self.tidy = rng.random() < 0.5  # `at` mostly moves things, so that some facts exclude each other
        self.actions = [self.action() for _ in range(rng.randint(2, 4))]
        atoms = [(name, *row) for name, arity in ARITIES.items() for row in product(OBJECTS, repeat=arity)]
        self.initial = {each for each in atoms if rng.random() < (0.6 if each[0] in STATIC else 0.25)}
        if self.tidy:
            self.initial = {each for each in self.initial if each[0] not in ("at", "q")}
            self.initial |= {("at", name, rng.choice("abcd")) for name in "abc"}
        self.prices = {("price", name): rng.choice([0, 2, Decimal("1.5")]) for name in rng.sample("abcd", 3)}
        self.goal = ("and", self.atom([], "qr"), self.condition([], 2))

    def atom(self, scope, names=None):
        name = self.random.choice(names or [*self.arities])
        return (name, *(self.random.choice([*scope * 4, *OBJECTS]) for _ in range(self.arities[name])))

    def stratum(self, arities, recursive):
        """Axioms that may negate the predicates so far, and read their own only positively."""
        rng, lower, axioms = self.random, dict(self.arities), []

        def body(scope, depth):
            word = rng.choice(
                ["and", "and", "or", "exists", "exists", "forall"] if depth else ["own", "lower"]
            )
            if word in ("and", "or"):
                return word, body(scope, 0), body(scope, depth - 1)
            if word in ("exists", "forall"):
                variables = self.variables(1)
                return word, variables, body([*scope, *variables], depth - 1)
            is_own = recursive and word == "own"
            self.arities = arities if is_own else lower
            return self.atom(scope) if is_own else self.condition(scope, rng.randint(0, 1))

        for name, arity in arities.items():
            for depth in 0, *[3] * rng.randint(0, 2):
                parameters = self.variables(arity)
                axioms.append((name, parameters, body([*parameters], depth)))
            if arity and recursive:  # it spreads along a graph that has cycles
                parameters = dict.fromkeys(["?x", "?y"][:arity], "object")
                edge = rng.choice([("at", "?x", "?z"), ("not", ("at", "?z", "?x")), ("link", "?x", "?z")])
                spread = ("and", edge, (name, "?z", *[*parameters][1:]))
                if arity == 2 and rng.random() < 0.4:
                    spread = ("and", (name, "?z", "?y"), (name, "?x", "?z"))
                axioms.append((name, parameters, ("exists", {"?z": "object"}, spread)))
        self.arities = lower | arities
        return axioms

    def closure(self, state):
        """A state with all that the axioms derive in it."""
        facts = set(state)
        for axioms in self.strata:
            while fresh := {
                (name, *binding.values())
                for name, parameters, body in axioms
                for binding in bindings(parameters, {})
                if (name, *binding.values()) not in facts and holds(body, facts, binding)
            }:
                facts |= fresh
        return facts

    def is_goal(self, state):
        return holds(self.goal, self.closure(state), {})

    def variables(self, count):
        kinds = [*TYPES, "thing", "object", "small"]
        return {name: self.random.choice(kinds) for name in self.random.sample(["?x", "?y", "?z"], count)}

    def condition(self, scope, depth):
        word = self.random.choice(
            ["atom"] * 4 + ["=", *["and", "or", "not", "imply", "forall", "exists"] * depth]
        )
        if word in ("forall", "exists"):
            variables = self.variables(1)
            return word, variables, self.condition([*scope, *variables], depth - 1)
        if word in ("atom", "="):
            return self.atom(scope) if word == "atom" else ("=", *self.atom(scope, ["at"])[1:])
        count = {"not": 1, "imply": 2}.get(word) or self.random.choice([0, 2, 2, 2, 3])
        return word, *(self.condition(scope, depth - 1) for _ in range(count))

    def effect(self, scope, depth):
        word = self.random.choice(
            ["add", "add", "not", "not", "increase", *["and", "when", "forall"] * depth]
        )
        if word == "forall":
            variables = self.variables(1)
            return word, variables, self.effect([*scope, *variables], depth - 1)
        if word in ("and", "when"):
            first = self.effect(scope, depth - 1) if word == "and" else self.condition(scope, 1)
            return word, first, self.effect(scope, depth - 1)
        if word == "increase":
            return word, ("total-cost",), self.random.choice([0, 1, 3, ("price", self.atom(scope, "q")[1])])
        atom = self.atom(scope, "pr" if self.tidy and self.random.random() < 0.9 else ["p", "q", "r", "at"])
        return atom if word == "add" else ("not", atom)

    def action(self):
        rng = self.random
        parameters = self.variables(rng.randint(2, 3) if self.tidy else rng.randint(0, 2))
        scope = list(parameters)
        needs = [self.condition(scope, rng.randint(0, 2)) for _ in range(rng.randint(0, 2 - self.tidy))]
        effects = [self.effect(scope, rng.randint(0, 2)) for _ in range(rng.randint(1, 3))]
        for _ in range(self.tidy * rng.randint(1, 2)):
            thing = rng.choice(scope)
            old, new = (
                rng.choice([("q", thing), *[("at", thing, each) for each in scope]]) for _ in range(2)
            )
            move = ("and", ("not", old), *[new] * (rng.random() < 0.9))
            if rng.random() < 0.6:
                needs.append(old)
                effects.append(rng.choice([move, move, ("when", self.atom(scope), move)]))
            else:
                effects.append(rng.choice([("when", old, move), ("when", old, move), ("not", old)]))
        return parameters, ("and", *needs), ("and", *effects)

    @property
    def text(self):
        predicates = " ".join(text((name, *["?v"] * arity)) for name, arity in self.arities.items())
        actions = "\n".join(
            f"(:action act{at} :parameters {text(over)} :precondition {text(needs)} :effect {text(effect)})"
            for at, (over, needs, effect) in enumerate(self.actions)
        )
        for axioms in reversed(self.strata):
            for name, parameters, body in axioms:
                actions += f"\n(:derived ({name} {text(parameters)[1:]} {text(body)})"
        initial = [*sorted(self.initial), *(("=", *pair) for pair in self.prices.items())]
        return f"""(define (domain random) (:types small big - thing odd none) (:constants {text(OBJECTS)[1:]}
            (:predicates {predicates}) (:functions (total-cost) (price ?v))\n{actions})
            (define (problem one) (:domain random) (:init {" ".join(map(text, initial))})
            (:goal {text(self.goal)}) {"(:metric minimize (total-cost))" * self.metric})"""

    def calls(self):
        for at, (parameters, needs, effect) in enumerate(self.actions):
            for binding in bindings(parameters, {}):
                yield text((f"act{at}", *binding.values())), needs, effect, binding

    def steps(self, state):
        facts = self.closure(state)
        for label, needs, effect, binding in self.calls():
            if holds(needs, facts, binding):
                done = {"add": [], "delete": [], "cost": []}
                for kind, what in outcomes(effect, facts, binding):
                    done[kind].append(what)
                costs = [self.prices.get(each) if isinstance(each, tuple) else each for each in done["cost"]]
                if not (self.metric and None in costs):
                    yield (
                        label,
                        state.difference(done["delete"]).union(done["add"]),
                        sum(costs) if self.metric else 1,
                    )

    def graph(self, most):
        """The steps from each of the nearest states, and whether those are all."""
        queue, edges = [frozenset(self.initial)], {}
        for state in queue:
            if state not in edges:
                if len(edges) == most:
                    return edges, False
                edges[state] = list(self.steps(state))
                queue += [after for _, after, _ in edges[state]]
        return edges, True
