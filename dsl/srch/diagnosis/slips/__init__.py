"""Mistakes in a model that no solver would report, since it would just answer a different question.

They are looked for in each problem that is grounded from a user's text. The effort is counted in work, not
time, so a model loads on every machine or on none.
"""
