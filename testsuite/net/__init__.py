"""Judges of exported nets, which share no code with the product."""
