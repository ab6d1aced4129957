"""The gallery, shipped as package data."""
