"""Every solver against brute force, on seeded random models. See docs/testing.md."""
