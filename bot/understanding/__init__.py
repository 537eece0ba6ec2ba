"""Finds what a message says of a system, from the description of that system alone."""
