"""`srch test`: the `expectations` of one model, and a `suite` of many."""
