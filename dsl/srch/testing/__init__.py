"""`srch test`: the `expectations` of one model, checked in `isolation`, and a `suite` of many."""
