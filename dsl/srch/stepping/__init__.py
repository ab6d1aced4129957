"""A model taken one step at a time: by a student's own searcher, by `srch validate` and by `srch play`.

`notation` reads values and steps as people type them, `transcript` whole answers, and `cells` fits values to
variables. `space` steps through a planning model on `stepper`'s indexes, `validation` judges an answer, and
`games` keeps a player's place.
"""
