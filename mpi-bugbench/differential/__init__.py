"""The parts of agreement.py: random programs, and the three judges of each."""
