"""`python -m srch` is the `srch` command."""

from srch.cli import main

if __name__ == "__main__":
    main()
