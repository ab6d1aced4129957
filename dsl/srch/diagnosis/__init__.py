"""What can be learnt about a model by proofs and searches together.

`slips` refuses a faulty model as it is loaded, `checking` is `srch check`, and `explaining` says why a model
has no answer. `kinds` is the way in to all three.
"""
