"""What can be known of a problem without searching it. An analysis may give up, but never errs.

consistency    proves a declared heuristic
unsolvable     proves that there is no plan
obstacles      counting arguments against a global constraint
relevance      drops the operators and variables that no goal needs
progress       bounds and guides from what a step can do for the goal
rewards/       ceilings on the objective of a plan, and dominance
redundancy     finds sequences of steps that others make needless
symmetry/      finds and proves symmetries
lengths        writes in the lengths of lists that no step changes
patterns/      derives pattern databases
strips/        derives the delete relaxation
invariants/    facts about every reachable state, on which the proofs rest
finite_domain  the problem as a finite-domain task, which all that reason about steps read
cases          an operator of that task, and the splitting of one into several
bounds         interval arithmetic on expressions
regions/       reasoning about sets of states
plain          which operators only test values and assign constants
operators      all those of a problem at once, as numbers
lists          lists of lists of numbers, and quick passes over them
"""
