"""The ways to solve besides the plain one: answer by answer, from other starts, and on a cluster."""
