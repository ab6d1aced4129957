"""Fuzzing of everything that reads a user's text. See docs/testing.md."""
