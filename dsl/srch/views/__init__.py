"""Results and errors as people and scripts read them. A view returns text; the command prints it."""
