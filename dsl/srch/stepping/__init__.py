"""A model taken one step at a time: by a student's own searcher, by `srch validate` and by `srch play`.

matches                a game against srch: the legal moves, its replies, and dice from a seed
validation | playing   judge a whole answer; keep a player's place
transcript, sheets     read whole answers from text, JSON and CSV
starts                 finds the state that given values describe
space, stepper         a planning model's states and steps, and the indexes that make them quick
dialect                what differs between the languages of models
cells, notation        read values and steps as people type them, and fit them to variables
"""
