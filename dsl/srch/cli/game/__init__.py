"""The dialogue of `srch play`: the `prompt`, and the `players` that give it commands."""
