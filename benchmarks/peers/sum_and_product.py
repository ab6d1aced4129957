"""Freudenthal's sum and product puzzle, with the same loops as the model."""


def knows_product(worlds, a, b):
    return sum(x * y == a * b for x, y in worlds) == 1


def knows_sum(worlds, a, b):
    return sum(x + y == a + b for x, y in worlds) == 1


w0 = [(x, y) for x in range(2, 99) for y in range(x + 1, 101 - x)]
w1 = {(a, b) for a, b in w0 if not knows_product(w0, a, b)}
w2 = [(a, b) for a, b in w1 if all((x, y) in w1 for x, y in w0 if x + y == a + b)]
w3 = [(a, b) for a, b in w2 if knows_product(w2, a, b)]
print([(a, b) for a, b in w3 if knows_sum(w3, a, b)])
