"""Random C without undefined behaviour, for semantics.py."""
