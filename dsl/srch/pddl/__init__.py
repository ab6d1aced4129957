"""Classical planning in PDDL.

There is one way in, by which a task becomes a Problem:

    text ─ forms ─ reader ─▶ task ─ reachability ─ grounding ─ mutexes ─ encoding ─▶ Problem

`conditions` grounds formulas, and `expressions` makes the Problem's own of them, derived facts included.

`srch convert` writes texts for people and for other planners, and no solver reads them. `to_srch` starts from
the task, since a model that can be read and edited keeps the parameters that grounding removes.

    task ─ to_srch ─▶ a model          Problem ─ splitting ─ from_srch ─▶ a domain and a problem
"""
