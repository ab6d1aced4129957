"""Classical planning in PDDL, to and from srch's own forms.

text ─ forms ─ reader ─▶ Task ─┬─ reachability ─ grounding ─ mutexes ─ encoding ─▶ Problem
                               └─ to_srch ─▶ a lifted model
Problem ─ splitting ─ from_srch ─▶ a domain and a problem
"""
