"""The release of srch."""

__version__ = "0.1.0"
